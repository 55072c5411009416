import { editMcpText } from '../../../shared/mcp/edit-file.ts';
import { parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { normaliseName } from '../../../shared/mcp/tool-name.ts';
import { parseSettings } from './trust/items.ts';
import { isSettingsFile, type Snapshot } from './trust/snapshot.ts';

/**
 * The settings file whose `disabledMcpjsonServers` names this server, or null. Claude Code writes that list when a person
 * rejects a server, but does not apply it to the servers that it is handed.
 */
export function disabledIn(snapshots: Snapshot[], server: string): string | null {
  const names = (text: string): boolean =>
    [parseSettings(text)?.disabledMcpjsonServers]
      .flat()
      .some((name) => typeof name === 'string' && normaliseName(name) === normaliseName(server));
  const files = snapshots.flatMap((snapshot) => Object.entries(snapshot));
  return files.find(([file, text]) => isSettingsFile(file) && names(text))?.[0] ?? null;
}

/** The text of a `.mcp.json`, with those servers marked as disabled. */
export function withDisabledServers(text: string, snapshots: Snapshot[]): string {
  const listed = parseMcpFile(text).servers.filter(({ name }) => disabledIn(snapshots, name) !== null);
  return listed.reduce((rest, { name }) => {
    const edited = editMcpText(rest, { type: 'disable', name, disabled: true });
    return edited.ok ? edited.value : rest;
  }, text);
}
