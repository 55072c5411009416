import { parseMcpFile, type ServerEntry } from '../../../shared/mcp/parse-file.ts';
import { digestOf } from '../files/digest.ts';
import { serverDigest } from './items.ts';

/**
 * The servers of `after` that are approved, or wholly the work of the person who made it from `before`. To edit one
 * field of a server, rename it or switch it on is not to have seen the rest, so what comes of an unreviewed one is left out.
 */
export function vouchedServers(approved: string[], before: string, after: string): ServerEntry[] {
  const [old, saved] = [parseMcpFile(before), parseMcpFile(after).servers];
  const isApproved = (entry: ServerEntry): boolean => approved.includes(serverDigest(entry));
  // In a broken file there is no telling what came from outside.
  if (old.fatal) return saved.filter(isApproved);

  const unseen = old.servers.filter((entry) => !isApproved(entry));
  const isUnseenGone = unseen.some((entry) => !hasName(saved, entry));
  const mayBeUnseen = (entry: ServerEntry): boolean =>
    hasName(unseen, entry) || hasConfig(unseen, entry) || (isUnseenGone && !hasName(old.servers, entry));
  // It stood in the file without counting, as in a comment or under a name that is there twice.
  const wasDormant = (entry: ServerEntry): boolean =>
    before.includes(after.slice(entry.node.offset, entry.node.offset + entry.node.length)) &&
    !hasConfig(old.servers, entry);
  return saved.filter((entry) => isApproved(entry) || !(mayBeUnseen(entry) || wasDormant(entry)));
}

function hasName(servers: ServerEntry[], { name }: ServerEntry): boolean {
  return servers.some((other) => other.name === name);
}

function hasConfig(servers: ServerEntry[], { config }: ServerEntry): boolean {
  const digest = digestOf(config);
  return servers.some((other) => digestOf(other.config) === digest);
}
