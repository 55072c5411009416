import { carriesMarker, type Marker } from './marker.ts';
import type { ProcessEntry } from './process-entry.ts';
import { readProcessTable } from './process-table.ts';

/** A process that the supervisor spawned itself, which leads a process group. The times enclose the spawn. */
export interface Root {
  pid: number;
  notBeforeMs: number;
  notAfterMs: number;
  diedAtMs?: number;
}

/** Everything that descends from some spawns. Membership never depends on a process's name. */
export interface Family {
  /** Remove a root once it has exited: its pid may then be given to a stranger. */
  roots: Set<Root>;
  /** A `reading` of the table that is passed in must have begun just now. */
  members(reading?: Promise<ProcessEntry[]>): Promise<ProcessEntry[]>;
}

/** Windows stamps a process with a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 50;

/** No member has a `startedAt` before `startedSince`. */
export function createFamily(marker: Marker, startedSince = 0): Family {
  const roots = new Set<Root>();
  // A descendant that dropped its environment is known by ancestry alone, which its parent's death erases.
  const remembered = new Set<string>();

  async function members(reading = readProcessTable(startedSince)): Promise<ProcessEntry[]> {
    const rootsNow = [...roots];
    const rememberedBefore = [...remembered];
    const table = (await reading).filter(({ pid }) => pid !== process.pid);
    const known = table.filter((entry) => carriesMarker(entry.environment, marker) || remembered.has(identity(entry)));
    const found = withDescendants([...known, ...rootsNow.flatMap((root) => groupOf(root, table))], table);
    // Looks may overlap, so each forgets only what was known before it began.
    for (const earlier of rememberedBefore) remembered.delete(earlier);
    for (const member of found) remembered.add(identity(member));
    return found;
  }

  return { roots, members };
}

export function identity({ pid, startedAt }: ProcessEntry): string {
  return `${String(pid)}@${String(startedAt)}`;
}

function groupOf(root: Root, table: ProcessEntry[]): ProcessEntry[] {
  if (table.some(({ groupId }) => groupId !== null)) return table.filter(({ groupId }) => groupId === root.pid);

  // Windows has no groups. An orphan there keeps its parent's pid, which a stranger may be given at once.
  const holder = table.find(({ pid }) => pid === root.pid);
  const strangerSince = holder && holder.startedAt > root.notAfterMs + CLOCK_SLACK_MS ? holder.startedAt : Infinity;
  const until = Math.min(strangerSince, (root.diedAtMs ?? Infinity) + CLOCK_SLACK_MS);
  return table.filter(
    ({ pid, parentPid, startedAt }) =>
      (pid === root.pid || parentPid === root.pid) &&
      startedAt >= root.notBeforeMs - CLOCK_SLACK_MS &&
      startedAt < until,
  );
}

function withDescendants(ancestors: ProcessEntry[], table: ProcessEntry[]): ProcessEntry[] {
  const childrenByParent = Map.groupBy(table, ({ parentPid }) => parentPid);
  const found = new Set(ancestors);
  for (const parent of found) {
    for (const child of childrenByParent.get(parent.pid) ?? []) {
      // One that is older than its parent is the orphan of an earlier holder of that pid.
      if (child.startedAt >= parent.startedAt) found.add(child);
    }
  }
  return [...found];
}
