import { normaliseName } from '../../../../../shared/mcp/tool-name.ts';
import type { ConfigurationFiles } from '../../../interfaces/folder-configuration.ts';
import { parseSettings } from './items.ts';
import { isSettingsFile } from './read.ts';

/**
 * The settings file whose `disabledMcpjsonServers` names this server, or null. Claude Code writes that list when a person
 * rejects a server, but does not apply it to the servers that it is handed.
 */
export function disabledIn(snapshots: ConfigurationFiles[], server: string): string | null {
  const names = (text: string): boolean =>
    [parseSettings(text)?.disabledMcpjsonServers]
      .flat()
      .some((name) => typeof name === 'string' && normaliseName(name) === normaliseName(server));
  const files = snapshots.flatMap((snapshot) => Object.entries(snapshot));
  return files.find(([file, text]) => isSettingsFile(file) && names(text))?.[0] ?? null;
}
