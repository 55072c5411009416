// A Stop or a Pause must outlast the app even while the database takes no write. Until it does, an empty file beside
// it stands in: that needs only a name, for which a full disk nearly always has room.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import type { Database } from './database.ts';
import type { WriteQueue } from './write-queue.ts';

type Want = AgentStatus['want'];

/** Losing a Resume is safe, so that needs no file. */
const HALTS = ['stopped', 'paused'] as const;
const FILE_NAME = /^agent-(\d+)\./;

/** Fails only where an agent that was halted could run again after a relaunch. */
export function saveWant(database: Database, writes: WriteQueue, agentId: number, want: Want): Result<null> {
  queueWant(database, writes, agentId, want);
  writes.flush();
  const { problem } = writes;
  if (problem === null) return ok(null);
  // Whatever is at the path of a database that has gone belongs to other agents.
  const isKept = problem.code !== 'database-gone' && leaveFile(database, agentId, want);
  if (isKept || want === 'running') return ok(null);
  const cause = `The agent is ${want}, but that could not be saved, so it may run again at the next launch.`;
  return fail(problem.code, `${cause} ${problem.cause}`, problem.remedy);
}

export function unsavedWant(database: Database, agentId: number): Want | undefined {
  return HALTS.find((halt) => existsSync(fileOf(database, agentId, halt)));
}

/** For the owner of the data folder, at its launch. */
export function saveLeftWants(database: Database, writes: WriteQueue): void {
  for (const name of readdirSync(dirname(database.path))) {
    const agentId = Number(FILE_NAME.exec(name)?.[1]);
    const want = agentId ? unsavedWant(database, agentId) : undefined;
    if (want) queueWant(database, writes, agentId, want);
  }
}

function queueWant(database: Database, writes: WriteQueue, agentId: number, want: Want): void {
  writes.add(
    () =>
      database.run("UPDATE agent_memory SET memory = json_set(memory, '$.want', ?) WHERE agent_id = ?", want, agentId),
    () => {
      removeFiles(database, agentId);
    },
  );
}

function leaveFile(database: Database, agentId: number, want: Want): boolean {
  try {
    if (want !== 'running') writeFileSync(fileOf(database, agentId, want), '', { mode: 0o600 });
    removeFiles(database, agentId, want);
    return true;
  } catch {
    return false;
  }
}

function removeFiles(database: Database, agentId: number, except?: Want): void {
  for (const halt of HALTS) if (halt !== except) rmSync(fileOf(database, agentId, halt), { force: true });
}

function fileOf(database: Database, agentId: number, want: Want): string {
  return join(dirname(database.path), `agent-${String(agentId)}.${want}`);
}
