import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { promptSchema } from '../../../shared/agent/fields.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { readTextFile } from '../files/read-text-file.ts';
import { absolutePath, isInside, realPath } from '../files/real-path.ts';

export const MISSING_PROMPT_FILE = 'bad-prompt-file-missing';

/** The same prompt whichever editor saved it: no byte-order mark, no carriage returns, no blank end. */
export function readPromptFile(folder: string, file: string): Result<string> {
  const path = pathInside(folder, file);
  const text = path.ok ? readTextFile(path.value) : path;
  if (!text.ok) return text;
  if (text.value === null) {
    return fail(MISSING_PROMPT_FILE, `The prompt file ${file} is missing.`, `Create it in ${folder}.`);
  }
  const prompt = promptSchema.safeParse(text.value.replaceAll(/^\uFEFF|\r(?=\n)/g, '').trimEnd());
  if (prompt.success) return ok(prompt.data);
  return fail(
    'bad-prompt-file',
    `The prompt file ${file} is ${prompt.error.issues[0]?.message ?? ''}.`,
    'Then save it.',
  );
}

export function writePromptFile(folder: string, file: string, prompt: string): Result<null> {
  const path = pathInside(folder, file);
  if (!path.ok) return path;
  try {
    mkdirSync(dirname(path.value), { recursive: true });
    writeFileAtomic.sync(path.value, `${prompt.trimEnd()}\n`);
    return ok(null);
  } catch (error) {
    return fail(
      'unwritable',
      `${path.value} cannot be written (${messageOf(error)}).`,
      'Check that you may write there.',
    );
  }
}

/** Its text goes to the model, so neither an imported agent nor a link may point it at any file on the computer. */
function pathInside(folder: string, file: string): Result<string> {
  const path = realPath(absolutePath(file, folder));
  if (isInside(realPath(folder), path)) return ok(path);
  return fail('bad-prompt-file', `The prompt file ${file} is outside the agent's folder.`, `Use a file in ${folder}.`);
}
