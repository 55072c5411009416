import { describeServer, maskText, maskValue } from '../../../shared/mcp/masking.ts';
import { MCP_FILE, parseMcpFile, type ServerEntry } from '../../../shared/mcp/parse-file.ts';
import type { ServerConfig } from '../../../shared/mcp/server-config.ts';
import { digestOf } from '../files/digest.ts';
import type { Item } from '../interfaces/folder-configuration.ts';

/** Approval is by item, so a removal, a reordering or a return to an earlier version needs no new one. */
export function serverItems(text: string): Item[] {
  return parseMcpFile(text)
    .servers.filter(({ disabled }) => !disabled)
    .map((entry) => ({
      file: MCP_FILE,
      kind: 'server',
      name: entry.name,
      detail: whatRuns(entry.config),
      digest: serverDigest(entry),
    }));
}

export function serverDigest({ name, config }: ServerEntry): string {
  return digestOf(['server', name, config]);
}

function whatRuns(config: ServerConfig): string {
  const { cwd, env = {}, headers = {}, headersHelper, oauth } = config;
  const helper = headersHelper === undefined ? '' : `, with headers from the command ${headersHelper}`;
  return [
    describeServer(config) + helper,
    ...(cwd === undefined ? [] : [`in ${cwd}`]),
    ...Object.entries(env).map(([name, value]) => `${name}=${maskValue(name, value)}`),
    ...Object.entries(headers).map(([name, value]) => `${name}: ${maskValue(name, value)}`),
    ...(oauth === undefined ? [] : [`OAuth ${maskText(JSON.stringify(oauth))}`]),
  ].join('\n');
}
