import { parseMcpFile, type ServerEntry } from './parse-file.ts';

/** The servers that stand in `after` under a new name, told by their command line or URL. */
export function renamedServers(before: string, after: string): { from: string; to: string }[] {
  const [old, saved] = [parseMcpFile(before).servers, parseMcpFile(after).servers];
  const missingFrom = (others: ServerEntry[]) => (entry: ServerEntry) =>
    !others.some(({ name }) => name === entry.name);
  const identity = ({ config: { command, args = [], url } }: ServerEntry): string =>
    JSON.stringify([command, args, url]);
  const added = saved.filter(missingFrom(old));
  return old.filter(missingFrom(saved)).flatMap((gone) => {
    const successor = added.find((entry) => identity(entry) === identity(gone));
    return successor ? { from: gone.name, to: successor.name } : [];
  });
}
