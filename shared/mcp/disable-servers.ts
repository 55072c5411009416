import { editMcpText } from './edit-file.ts';
import { parseMcpFile } from './parse-file.ts';

/** The text of a `.mcp.json`, with those servers marked as disabled. */
export function withDisabledServers(text: string, isDisabled: (server: string) => boolean): string {
  const listed = parseMcpFile(text).servers.filter(({ name }) => isDisabled(name));
  return listed.reduce((rest, { name }) => {
    const edited = editMcpText(rest, { type: 'disable', name, disabled: true });
    return edited.ok ? edited.value : rest;
  }, text);
}
