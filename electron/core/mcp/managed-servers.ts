import type { Problem } from '../../../shared/problem.ts';
import type { LoadedServers } from './load-servers.ts';

/** Claude Code would start a server that its host hands it, but the administrator means theirs to be the only ones. */
export function ruledOutByAdministrator({ servers, unusable, secrets }: LoadedServers): LoadedServers {
  const problems = Object.keys({ ...servers, ...unusable }).map((name): [string, Problem] => [
    name,
    {
      code: 'server-not-allowed',
      cause: `The server ${name} may not start: your administrator manages this computer's MCP servers.`,
      remedy: 'Ask them to add it to managed-mcp.json. Meanwhile switch it off, or make it optional.',
    },
  ]);
  return { servers: {}, unusable: Object.fromEntries(problems), secrets };
}
