import { parseMcpFile, type ServerEntry } from './parse-file.ts';

export type Rename = [from: string, to: string];

/**
 * The servers that stand in `after` under a new name. `made` are the renames that are known to have been made, in order.
 * Any other is told by its entry, or failing that by its command line or URL.
 */
export function renamedServers(before: string, after: string, made: Rename[] = []): Rename[] {
  const [old, saved] = [parseMcpFile(before).servers, parseMcpFile(after).servers];
  const gone = new Set(withoutNamesOf(saved, old));
  const added = new Set(withoutNamesOf(old, saved));
  const lastName = (name: string): string =>
    made.reduce((current, [from, to]) => (from === current ? to : current), name);
  // The surest sign first, since two servers may differ in nothing but their variables.
  const signs: ((from: ServerEntry, to: ServerEntry) => boolean)[] = [
    (from, to) => lastName(from.name) === to.name,
    (from, to) => JSON.stringify(from.config) === JSON.stringify(to.config),
    (from, to) => launchOf(from) === launchOf(to),
  ];

  const renames: Rename[] = [];
  for (const isSame of signs) {
    for (const from of gone) {
      const to = added.values().find((candidate) => isSame(from, candidate));
      if (to === undefined) continue;
      renames.push([from.name, to.name]);
      gone.delete(from);
      added.delete(to);
    }
  }
  return renames;
}

function withoutNamesOf(others: ServerEntry[], servers: ServerEntry[]): ServerEntry[] {
  return servers.filter(({ name }) => !others.some((other) => other.name === name));
}

function launchOf({ config: { command, args = [], url } }: ServerEntry): string {
  return JSON.stringify([command, args, url]);
}
