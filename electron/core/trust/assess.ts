import { z } from 'zod';
import { editMcpText } from '../../../shared/mcp/edit-file.ts';
import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import type {
  ConfigurationFiles,
  ConfigurationPlan,
  FolderConfiguration,
  Item,
} from '../interfaces/folder-configuration.ts';
import { serverDigest, serverItems } from './items.ts';
import { vouchedServers } from './vouched-servers.ts';

export const trustRecordSchema = z.object({
  /** False until a person has said yes, or the agent has started with nothing to ask about. */
  established: z.boolean().default(false),
  /** The digest of every item that was ever approved. */
  approved: z.array(z.string()).default([]),
  /** The last version of each file in which everything was approved. The agent runs with these. */
  inUse: z.record(z.string(), z.string()).default({}),
  /** Where its child last ran. In a worktree, that is whose `.claude/` counts. */
  workplace: z.string().nullable().default(null),
});

export type TrustRecord = z.infer<typeof trustRecordSchema>;

export interface Assessment {
  /** With `inUse` moved on wherever the disk holds nothing new. */
  record: TrustRecord;
  onDisk: ConfigurationFiles;
  unapproved: Item[];
  itemsIn: FolderConfiguration['itemsIn'];
}

export function assess(
  record: TrustRecord,
  onDisk: ConfigurationFiles,
  otherItemsIn: Assessment['itemsIn'],
): Assessment {
  const itemsIn = (file: string, text: string): Item[] =>
    file === MCP_FILE ? serverItems(text) : otherItemsIn(file, text);
  const approved = new Set(record.approved);
  const inUse: ConfigurationFiles = {};
  const unapproved: Item[] = [];
  for (const [file, text] of Object.entries(onDisk)) {
    const fresh = itemsIn(file, text).filter(({ digest }) => !approved.has(digest));
    unapproved.push(...fresh);
    // A broken file has no items, which must not pass for the removal of every server.
    const isUsable = fresh.length === 0 && !(file === MCP_FILE && parseMcpFile(text).fatal);
    const version = isUsable ? text : record.inUse[file];
    if (version !== undefined) inUse[file] = version;
  }
  return { record: { ...record, inUse }, onDisk, unapproved, itemsIn };
}

/** A yes to a review, which covers what the review lists. */
export function acceptAll({ record, onDisk, unapproved, itemsIn }: Assessment): TrustRecord {
  const approved = [...new Set([...record.approved, ...unapproved.map(({ digest }) => digest)])];
  return assess({ ...record, established: true, approved }, onDisk, itemsIn).record;
}

/** A yes to the folder as it stands, with the servers that are switched off. */
export function acceptFolder(assessment: Assessment): TrustRecord {
  const record = acceptAll(assessment);
  const standing = parseMcpFile(assessment.onDisk[MCP_FILE] ?? '').servers.map(serverDigest);
  return { ...record, approved: [...new Set([...record.approved, ...standing])] };
}

/**
 * A save through Tickwork approves the servers that it wrote, and no others. Where an outside change still waits in the
 * same file, the saved servers are carried over into the version in use.
 */
export function acceptSave(record: TrustRecord, before: string | null, after: string): TrustRecord {
  const [old, saved] = [parseMcpFile(before ?? ''), parseMcpFile(after)];
  const vouchedFor = vouchedServers(record.approved, old.text, after);
  const approved = new Set([...record.approved, ...vouchedFor.map(serverDigest)]);

  let text = record.inUse[MCP_FILE] ?? null;
  for (const name of new Set([...old.servers, ...saved.servers].map((server) => server.name))) {
    const entry = saved.servers.find((server) => server.name === name);
    if (entry && !entry.disabled && !approved.has(serverDigest(entry))) continue;
    const edited = editMcpText(text, entry ? { type: 'set', name, entry: entry.written } : { type: 'remove', name });
    if (edited.ok) text = edited.value;
  }
  return {
    ...record,
    approved: [...approved],
    inUse: text === null ? record.inUse : { ...record.inUse, [MCP_FILE]: text },
  };
}

/** How an agent with this prompt can run without running anything unapproved. */
export function planOf(
  { record, unapproved }: Assessment,
  prompt: string,
  { planFor }: Pick<FolderConfiguration, 'planFor'>,
): ConfigurationPlan {
  if (unapproved.length > 0 && !record.established) return { how: 'held', isUrgent: false };
  return planFor(record.inUse, unapproved, prompt);
}
