import type { AgentDefinition } from '../agent/definition.ts';
import type { Rename } from '../mcp/renamed-servers.ts';
import { withServerRenamed } from './edit-rules.ts';

/** What names servers in a definition. */
export type Named = Pick<AgentDefinition, 'tools' | 'optionalServers'>;

export function withNewNames({ tools, optionalServers }: Named, renames: Rename[]): Named {
  const newNames = new Map(renames);
  return joined({
    tools: renames.reduce((rules, [from, to]) => withServerRenamed(rules, from, to), tools),
    optionalServers: optionalServers.map((name) => newNames.get(name) ?? name),
  });
}

/** For the moment in which the child may have a server under either name. */
export function withBothNames(named: Named, renames: Rename[]): Named {
  return joined(named, withNewNames(named, renames));
}

function joined(first: Named, second: Named = first): Named {
  const union = (pick: (named: Named) => string[]): string[] => [...new Set([...pick(first), ...pick(second)])];
  return {
    optionalServers: union(({ optionalServers }) => optionalServers),
    tools: {
      default: first.tools.default,
      allow: union(({ tools }) => tools.allow),
      ask: union(({ tools }) => tools.ask),
      off: union(({ tools }) => tools.off),
      readOnly: union(({ tools }) => tools.readOnly),
    },
  };
}
