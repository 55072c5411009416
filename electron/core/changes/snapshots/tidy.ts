import { existsSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../../../../shared/duration.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { forgetOlderStartingTrees, listStartingTrees } from '../../store/tick-inputs.ts';
import { deleteOlderHalf, listKeptTrees, oldestTurnChange } from '../../store/turn-changes.ts';
import type { GitStore } from './git-store.ts';
import { measure, needsPacking, needsSweeping, pack } from './upkeep.ts';

interface Needs {
  git: GitStore;
  store: AgentStore;
  /** Trees that no stored turn names yet. */
  inUse: string[];
  maxBytes: number;
}

/** Packs the store, frees what the history has let go, and holds it to its cap. True if turns lost their snapshots. */
export async function tidy({ git, store: { database, writes, agentId }, inUse, maxBytes }: Needs): Promise<boolean> {
  // A turn that waits to be stored would lose its files.
  if (!existsSync(join(git.path, 'objects')) || !writes.flush()) return false;
  const marker = join(git.path, 'oldest-turn');
  const oldest = (): string => String(oldestTurnChange(database, agentId));
  const packKept = (isSweep: boolean): Promise<void> =>
    pack(git, [...listKeptTrees(database, agentId), ...listStartingTrees(database, agentId), ...inUse], { isSweep });
  async function sweep(): Promise<void> {
    await packKept(true);
    writeFileSync(marker, oldest());
  }

  if (!existsSync(marker) || readFileSync(marker, 'utf8') === '0') {
    writeFileSync(marker, oldest());
    utimesSync(marker, 0, 0);
  }
  // A full history loses a little every few minutes, and a sweep rewrites the whole store.
  const wasPruned = readFileSync(marker, 'utf8') !== oldest() && Date.now() - statSync(marker).mtimeMs > DAY_MS;
  const size = await measure(git);
  if (!wasPruned && !needsSweeping(size) && size.bytes <= maxBytes) {
    if (needsPacking(size)) await packKept(false);
    return false;
  }
  await sweep();
  let hasDropped = false;
  while ((await measure(git)).bytes > maxBytes) {
    const [ofTurns, ofTicks] = [deleteOlderHalf(database, agentId), forgetOlderStartingTrees(database, agentId)];
    if (!ofTurns && !ofTicks) break;
    hasDropped ||= ofTurns;
    await sweep();
  }
  return hasDropped;
}
