import { execSync } from 'node:child_process';
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { buildChanges } from '../../../electron/core/changes/build-changes.ts';
import { GitStore } from '../../../electron/core/changes/snapshots/git-store.ts';
import { tidy } from '../../../electron/core/changes/snapshots/tidy.ts';
import { measure } from '../../../electron/core/changes/snapshots/upkeep.ts';
import { Journal } from '../../../electron/core/journal/journal.ts';
import { Ledger } from '../../../electron/core/journal/ledger.ts';
import { insertAgent } from '../../../electron/core/store/agents.ts';
import { openDatabase } from '../../../electron/core/store/database.ts';
import { pruneStep } from '../../../electron/core/store/retention.ts';
import { WriteQueue } from '../../../electron/core/store/write-queue.ts';
import { withoutOwnWrites } from '../../../electron/core/triggers/watch/own-writes.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { MEGABYTE } from '../../../shared/format.ts';
import { GIT_ENV } from '../../support/git.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { testSpawner } from '../../support/spawner.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const WORKED = { outcome: 'worked', reasonCode: 'worked', reason: 'Worked' } as const;
const NOISE = `head -c ${MEGABYTE} /dev/urandom > noise`;
const nothing = () => undefined;

/** The stage on a real database, with the data folder inside the agent's own. */
function setUp(files) {
  const { folder } = temporaryFolder(files);
  const dataFolder = join(folder, 'data');
  mkdirSync(dataFolder);
  const database = openDatabase(join(dataFolder, 'tickwork.db')).value;
  const writes = new WriteQueue(database, nothing, nothing);
  const { id: agentId } = insertAgent(database, definitionSchema.parse({ name: 'a', folder, prompt: 'p' }), 0);
  const store = { database, writes, agentId };
  const ledger = new Ledger(database, writes, nothing);
  const journal = new Journal({ agentId, ledger, writes, publish: nothing, log: nothing });
  const spawner = testSpawner();
  const baseEnv = async () => GIT_ENV;
  const changes = buildChanges({
    store,
    journal,
    dataFolder,
    spawner,
    baseEnv,
    workplace: { cwd: folder, worktree: null },
    takesSnapshots: () => true,
    hasBackgroundTasks: () => false,
    sandbox: () => true,
    readSecrets: async () => undefined,
    onChange: nothing,
  });
  onTestFinished(async () => {
    await changes.close();
    writes.close();
    database.close();
  });

  const sh = (line) => execSync(line, { cwd: folder, encoding: 'utf8' });
  async function call(line) {
    await changes.onceReady('Bash', { allow: true });
    sh(line);
  }
  async function tick(line, laterStage = async (_turn) => undefined) {
    const turn = journal.open({ kind: 'tick' });
    const { undos } = changes.tell(turn);
    changes.begin(turn);
    await call(line);
    await changes.after(turn).run(WORKED, AbortSignal.abort());
    await laterStage(turn);
    changes.ended(journal.close(turn, WORKED));
    return { id: turn.id, undos };
  }
  const list = ({ id }) => changes.diffs.list({ kind: 'turn', entryId: id });
  const pathsOf = async (turn) => (await list(turn)).value.files.map(({ path }) => path);
  const git = new GitStore({ path: join(dataFolder, 'snapshots/1'), standby: spawner.standby, environment: baseEnv });
  return { folder, store, journal, changes, git, sh, call, tick, list, pathsOf };
}

test("a later stage can read the tick's states, write unseen, and undo the tick", async () => {
  const { folder, store, changes, sh, tick, pathsOf } = setUp({ a: '1\n' });
  const start = (await changes.currentState()).value;

  const bad = await tick('echo 2 > a; touch b', async (turn) => {
    expect(changes.statesOf(turn)).toMatchObject({
      before: start,
      after: (await changes.currentState()).value,
      files: [
        { path: 'a', existedBefore: true },
        { path: 'b', existedBefore: false },
      ],
    });
    await changes.unseen(async () => sh('touch report'));
    expect(await changes.undoRunning(turn, 'The failed check')).toMatchObject({ value: { isDone: true } });
  });
  const next = await tick('touch c');

  expect(sh('cat a; ls')).toBe('1\na\nc\ndata\nreport\n');
  expect([await pathsOf(bad), await pathsOf(next)]).toEqual([['a', 'b'], ['c']]);
  expect(next.undos).toEqual(['The failed check undid your changes of tick 1: "a", "b" (deleted)']);
  const [undone, dropped] = ['a', 'dropped'].map((path) => ({ path, changedAt: statSync(join(folder, 'a')).ctimeMs }));
  expect(withoutOwnWrites(store, folder, [undone, dropped])).toEqual([dropped]);
});

test('a background turn that outlasts a tick and an undo has only its own changes', async () => {
  const { journal, changes, sh, call, tick, pathsOf } = setUp({});
  const background = journal.open({ kind: 'background' });
  changes.backgroundTurn(background);
  await call('echo 1 > early');
  const between = await tick('echo 2 > by-tick');
  await changes.undo({ entryId: between.id, andLater: false, force: false });
  await call('echo 3 > late');
  changes.backgroundTurn(null);

  expect([await pathsOf(background), await pathsOf(between)]).toEqual([['early', 'late'], ['by-tick']]);
  await changes.undo({ entryId: background.id, andLater: false, force: false });
  expect(sh('ls')).toBe('data\n');
});

test('snapshots go with the history, and past the cap the oldest go first', async () => {
  const { store, changes, git, tick, list } = setUp({});
  const megabytes = async () => Math.round((await measure(git)).bytes / MEGABYTE);
  const ticks = [];
  for (let count = 0; count < 5; count++) ticks.push(await tick(NOISE));
  await changes.tidy();
  expect(await megabytes()).toBe(5);

  expect(await tidy({ git, store, inUse: [], maxBytes: 4.5 * MEGABYTE })).toBe(true);
  expect(await megabytes()).toBe(4);
  expect(await list(ticks[1])).toMatchObject({ problem: { cause: expect.stringContaining('pruned') } });
  expect(await changes.undo({ entryId: ticks[2].id, andLater: true, force: false })).toMatchObject({ ok: true });
  await tidy({ git, store, inUse: [], maxBytes: Infinity });
  expect(await changes.redo(undefined)).toMatchObject({ value: { isDone: true } });

  const other = setUp({});
  for (let count = 0; count < 4; count++) await other.tick(NOISE);
  other.store.writes.flush();
  pruneStep(other.store.database, { oldestAt: Date.now() + 1, maxBytes: Infinity });
  await other.changes.tidy();
  expect(Math.round((await measure(other.git)).bytes / MEGABYTE)).toBe(2);
  expect(other.changes.review.unreviewedTurns).toBe(1);
});

test('what a forced undo overwrote outlasts the snapshots of the old tick that it undid', async () => {
  const { store, changes, git, sh, tick, list } = setUp({ a: 'start\n' });
  const old = await tick('echo agent > a');
  await tick('touch later');
  sh('echo user > a');
  await changes.undo({ entryId: old.id, andLater: false, force: true });

  await changes.tidy();
  await tidy({ git, store, inUse: [], maxBytes: 0 });

  expect(await list(old)).toMatchObject({ problem: { cause: expect.stringContaining('pruned') } });
  expect(await changes.redo(undefined)).toMatchObject({ value: { isDone: true } });
  expect(sh('cat a')).toBe('user\n');
});
