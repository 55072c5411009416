import { fail, ok, type Result } from '../problem.ts';
import { problemOf } from './diagnostic.ts';
import { removeMember, renameMember, requireNode, setMember } from './json-edits.ts';
import { layoutOf } from './json-splices.ts';
import { isRecord, memberOf, parseJsonTree, type JsonPath } from './json-tree.ts';
import { MCP_FILE, parseMcpFile, type McpFile } from './parse-file.ts';

export type McpEdit =
  /** Fails where the name is taken. */
  | { type: 'add'; name: string; entry: unknown }
  /** `entry` is the whole entry, so start from a copy of `written` to keep unknown keys. Adds a missing server. */
  | { type: 'set'; name: string; entry: unknown }
  | { type: 'rename'; name: string; to: string }
  | { type: 'disable'; name: string; disabled: boolean }
  | { type: 'remove'; name: string }
  /** Moves the servers under `mcpServers`, where `claude` itself looks for them. */
  | { type: 'convert' };

const NEW_FILE = '{\n  "mcpServers": {}\n}\n';

/** The new text, in which every byte that the edit does not concern is as it was. Null stands for no file. */
export function editMcpText(text: string | null, edit: McpEdit): Result<string> {
  const file = parseMcpFile(text ?? NEW_FILE);
  if (file.fatal) return { ok: false, problem: problemOf(file.fatal, MCP_FILE) };
  if (edit.type === 'convert') return ok(convert(file));

  const path: JsonPath = file.shape === 'top-level' ? [] : [file.shape];
  const find = (name: string): unknown => file.servers.find((server) => server.name === name)?.written;
  const newName = edit.type === 'add' ? edit.name : edit.type === 'rename' && edit.to !== edit.name ? edit.to : null;
  if (newName !== null && find(newName) !== undefined) {
    return fail('server-exists', `There is already a server named "${newName}".`, 'Choose another name.');
  }
  if (edit.type === 'add' || edit.type === 'set')
    return ok(setMember(withContainer(file), path, edit.name, edit.entry));

  const entry = find(edit.name);
  if (entry === undefined) {
    return fail(
      'no-such-server',
      `${MCP_FILE} has no server named "${edit.name}".`,
      'Look at the file again: it may have changed.',
    );
  }
  switch (edit.type) {
    case 'rename':
      return ok(edit.to === edit.name ? file.text : renameMember(file.text, path, edit.name, edit.to));
    case 'remove':
      return ok(removeMember(file.text, path, edit.name));
    case 'disable':
      if (!isRecord(entry))
        return fail('invalid-entry', `"${edit.name}" is not an object.`, 'Correct it or remove it.');
      return ok(setMember(file.text, path, edit.name, { ...entry, disabled: edit.disabled ? true : undefined }));
  }
}

function withContainer({ text, shape }: McpFile): string {
  const { root } = parseJsonTree(text);
  if (root === undefined) return (/\S/.test(text) ? text + layoutOf(text).eol : text) + NEW_FILE;
  return shape === 'mcpServers' && !memberOf(root, shape) ? setMember(text, [], shape, {}) : text;
}

function convert(file: McpFile): string {
  const { text, shape } = file;
  if (shape === 'mcpServers') return withContainer(file);
  if (shape === 'servers') return renameMember(text, [], shape, 'mcpServers');
  const { eol, unit } = layoutOf(text);
  const { offset, length } = requireNode(text, []);
  const indented = text.slice(offset, offset + length).replace(/\n(?![\r\n])/g, `\n${unit}`);
  return `${text.slice(0, offset)}{${eol}${unit}"mcpServers": ${indented}${eol}}${text.slice(offset + length)}`;
}
