import { existsSync } from 'node:fs';
import path from 'node:path';
import { type AgentDefinition, definitionSchema } from '../../../shared/agent/definition.ts';
import { parseAgentFile } from '../../../shared/agent/parse-file.ts';
import { BACKSLASH_REMEDY } from '../../../shared/mcp/json-tree.ts';
import { fail, type Result } from '../../../shared/problem.ts';
import { validate } from '../../../shared/validate.ts';
import { readTextFile } from '../files/read-text-file.ts';
import { absolutePath } from '../files/real-path.ts';
import { readPromptFile } from '../prompt/read-and-write.ts';

/** The definition in an agent file, with its folder made absolute and its name filled in. Elsewhere, `~` stays. */
export function readAgentFile(file: string, { isForElsewhere = false } = {}): Result<AgentDefinition> {
  const text = readTextFile(file);
  if (!text.ok && text.problem.code === 'not-a-file')
    return fail('bad-input', `${path.resolve(file)} is not a file.`, 'Name an agent file, such as agent.json.');
  if (!text.ok) return text;
  if (text.value === null) return fail('bad-input', `${path.resolve(file)} does not exist.`, 'Check the path.');
  const parsed = parseAgentFile(text.value, file);
  if (!parsed.ok) return parsed;

  const { $schema, name, ...fields } = parsed.value;
  const isLeftAsIs = isForElsewhere && /^[~/]/.test(fields.folder);
  const folder = isLeftAsIs ? fields.folder : absolutePath(fields.folder, path.dirname(file));
  if (/\p{Cc}/u.test(fields.folder) && !existsSync(folder)) {
    const cause = `${file}: the folder ${JSON.stringify(fields.folder)} holds a tab or a line break, which is how JSON reads \\t and \\n.`;
    return fail('bad-input', cause, BACKSLASH_REMEDY);
  }
  const fromFile = fields.promptFile === null ? null : readPromptFile(folder, fields.promptFile);
  if (fromFile?.ok === false && fields.prompt === undefined) return fromFile;
  const prompt = fromFile?.ok ? fromFile.value : fields.prompt;
  return validate(definitionSchema, { name: name ?? path.basename(folder), ...fields, folder, prompt });
}
