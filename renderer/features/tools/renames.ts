import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { withServerRenamed } from '../../../shared/scope/edit-rules.ts';

export type Rename = [from: string, to: string];
type Named = Pick<AgentDefinition, 'tools' | 'optionalServers'>;

/** Those that were made in the form, and those typed in the file: a name has gone, and its entry has a new one. */
export function findRenames(base: string, text: string, made: Rename[]): Rename[] {
  const [before, after] = [parseMcpFile(base).servers, parseMcpFile(text).servers];
  const added = after.filter(({ name }) => !before.some((server) => server.name === name));
  return before.flatMap(({ name, config }): Rename[] => {
    if (after.some((server) => server.name === name)) return [];
    const lastName = made.reduce((current, [from, to]) => (from === current ? to : current), name);
    const heir =
      added.find((server) => server.name === lastName) ??
      added.find((server) => JSON.stringify(server.config) === JSON.stringify(config));
    return heir ? [[name, heir.name]] : [];
  });
}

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
