import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { carriesMarker } from '../../../electron/core/process/marker.ts';
import { readPsTable } from '../../../electron/core/process/process-listings.ts';
import { readProcessTable } from '../../../electron/core/process/process-table.ts';
import { MAX_OUTPUT_BYTES } from '../../../electron/core/process/run.ts';
import { posixTest } from '../../support/posix-test.ts';
import { alive } from '../../support/processes.ts';
import { testSpawner } from '../../support/spawner.ts';

const IS_WINDOWS = process.platform === 'win32';

const NODE_ENV = { ELECTRON_RUN_AS_NODE: '1' };
const sh = (script) => ({ file: 'sh', args: ['-c', script], cwd: '/', env: { PATH: '/usr/bin:/bin' } });
const node = (script) => ({ file: process.execPath, args: ['-e', script], cwd: tmpdir(), env: NODE_ENV });
const eventually = (look) => expect.poll(look, { timeout: 60_000 });

const STAY = 'console.log(`pid ${process.pid}`); setInterval(() => {}, 1000)';
const DETACH = `child_process.spawn(process.execPath, ['-e', '${STAY}'], { detached: true, stdio: 'inherit' })`;
const idle = () => (IS_WINDOWS ? node(STAY) : sh('exec sleep 600'));

/** Each way of leaving the tree prints `pid N` once it has taken effect. */
const stay = (prelude = '') => `sh -c '${prelude} echo pid $$; exec sleep 600'`;
const ESCAPES = [
  `(nohup ${stay()} &)`,
  // Only its marker gives this one away, and macOS hides the environment of its own programs, such as `sleep`.
  `(ELECTRON_RUN_AS_NODE=1 perl -MPOSIX -e 'setsid; exec @ARGV' '${process.execPath}' -e '${STAY}' &)`,
  `(${stay('trap "" TERM;')} &)`,
  `(env -i ${stay()} &)`,
  `env -i perl -MPOSIX -e 'setsid; exec @ARGV' ${stay()} &`,
  'echo pid $$; wait',
];
const TREE = IS_WINDOWS
  ? { command: node(`${DETACH}; ${STAY}`), size: 2 }
  : { command: sh(ESCAPES.join('\n')), size: ESCAPES.length };

function textOf(stream) {
  let text = '';
  stream.on('data', (chunk) => (text += chunk));
  return () => text;
}

async function pidsFrom(text, count) {
  const pids = () => [...text().matchAll(/^pid (\d+)\n/gm)].map((match) => Number(match[1]));
  await eventually(pids).toHaveLength(count);
  return pids();
}

async function reaperOf(spawnerId) {
  for (const entry of await readProcessTable()) {
    if ((await entry.details()).argv.at(-1) === spawnerId) return entry.pid;
  }
}

async function startSupervisor({ command, size }, ...rest) {
  const script = join(import.meta.dirname, '../../fixtures/processes/supervisor.ts');
  const supervisor = spawn(process.execPath, [script, JSON.stringify(command), ...rest], { env: NODE_ENV });
  onTestFinished(() => void supervisor.kill('SIGKILL'));
  const text = textOf(supervisor.stdout);
  const pids = await pidsFrom(text, size);
  return { supervisor, pids, id: /^id (\w+)/.exec(text())[1] };
}

describe('a spawn', () => {
  test('ends with all that it started, however that left the tree, and spares its sibling', async () => {
    const spawner = testSpawner();
    const sibling = spawner.spawn(idle());
    const spawned = spawner.spawn(TREE.command);
    const pids = await pidsFrom(textOf(spawned.stdout), TREE.size);

    const listed = await spawned.processes();
    // Windows adds a host for each console.
    const own = listed.filter(({ command }) => !command.includes('conhost'));
    expect(own.map(({ pid }) => pid).sort()).toEqual(pids.toSorted());
    const self = listed.find(({ pid }) => pid === spawned.pid);
    expect(self).toMatchObject({ parentPid: process.pid, command: expect.stringContaining('setInterval') });
    if (process.platform === 'linux') expect(self.argv).toEqual(['sh', ...TREE.command.args]);
    expect(self.memoryBytes).toBeGreaterThan(0);

    await Promise.all([spawned.end(), spawned.end()]);
    expect(await alive([...pids, sibling.pid])).toEqual([sibling.pid]);
    expect(await spawned.exited).toEqual({ code: null, signal: 'SIGTERM', error: null });
  });

  // Windows has no sh, no signals and no process groups.
  posixTest('is killed when it ignores the request to end', async () => {
    const spawned = testSpawner().spawn(sh('trap "" TERM; echo pid $$; exec sleep 600'));
    await pidsFrom(textOf(spawned.stdout), 1);
    await spawned.end();
    expect((await spawned.exited).signal).toBe('SIGKILL');
  });

  posixTest('reports its exit after all its output, while an orphan holds the pipes', async () => {
    const spawned = testSpawner().spawn(sh('env -i sleep 600 & echo pid $! >&2; head -c 3000000 /dev/zero; exit 7'));
    const [stdout, stderr] = [textOf(spawned.stdout), textOf(spawned.stderr)];
    expect(await spawned.exited).toEqual({ code: 7, signal: null, error: null });
    expect(stdout()).toHaveLength(3_000_000);
    spawned.stdin.write('nobody reads this');

    const orphans = await pidsFrom(stderr, 1);
    expect(await alive(orphans)).toEqual(orphans);
    await spawned.end();
    expect(await alive(orphans)).toEqual([]);
  });

  test.each([
    // On Windows that is left to cmd.exe, which starts and then fails.
    ...(IS_WINDOWS ? [] : [['a missing program', { file: '/no/such/program' }, /ENOENT/]]),
    ['a missing folder', { cwd: '/no/such/folder' }, /no.such.folder/],
    ['a NUL in an argument', { args: ['\0'] }, /null byte/],
  ])('reports %s as a value', async (_, change, error) => {
    const spawned = testSpawner().spawn({ ...node(''), ...change });
    spawned.stdin.write('nobody reads this');
    expect((await spawned.exited).error).toMatch(error);
    expect(spawned.pid).toBeUndefined();
    await spawned.end();
  });

  posixTest('is seen alike through `ps`, where a marker among the arguments marks nothing', async () => {
    const spawner = testSpawner();
    const spawned = spawner.spawn(node(STAY));
    const bystander = testSpawner().spawn(sh(`echo pid $$; read line # TICKWORK_SPAWN_${spawner.id}=1`));
    await Promise.all([spawned, bystander].map(({ stdout }) => pidsFrom(textOf(stdout), 1)));

    const marker = { spawnerId: spawner.id, serial: 1 };
    const marked = (await readPsTable()).filter(({ environment }) => carriesMarker(environment, marker));
    expect(marked).toMatchObject([{ pid: spawned.pid, parentPid: process.pid, groupId: spawned.pid }]);
    expect(marked[0].startedAt).toBeGreaterThan(0);
  });
});

describe('a run', () => {
  posixTest('takes input, inherits no variable, and leaves nothing behind', async () => {
    const file = 'cat; echo "[$ELECTRON_RUN_AS_NODE]"; sleep 600 & echo $! >&2; exit 3';
    const result = await testSpawner().run({ ...sh(''), file, args: [], shell: true, input: 'é', timeoutMs: Infinity });
    expect(result).toMatchObject({ code: 3, stdout: 'é[]\n', timedOut: false, truncated: false });
    expect(Number(result.stderr)).toBeGreaterThan(0);
    expect(await alive([Number(result.stderr)])).toEqual([]);
  });

  test('keeps a bounded output, and still tells two long ones apart', async () => {
    const spawner = testSpawner();
    const run = (end) => spawner.run({ ...node(`console.log('x'.repeat(2e6), '${end}')`), timeoutMs: Infinity });
    const [first, second] = await Promise.all([run('a'), run('b')]);
    expect([first.stdout.length, first.truncated]).toEqual([MAX_OUTPUT_BYTES, true]);
    expect(first.stdoutHash).not.toBe(second.stdoutHash);
  });

  test('says whether a time-out or an abort cut it short', async () => {
    const spawner = testSpawner();
    const late = await spawner.run({ ...idle(), timeoutMs: 1 });
    const aborted = await spawner.run({ ...idle(), timeoutMs: Infinity, signal: AbortSignal.abort() });
    expect(late).toMatchObject({ timedOut: true, aborted: false, code: null });
    expect(aborted).toMatchObject({ timedOut: false, aborted: true, code: null });
  });
});

describe('a supervisor', () => {
  test('leaves nothing after its SIGKILL, even when its first reaper died, and spares another', async () => {
    const other = testSpawner().spawn(idle());
    const { supervisor, pids, id } = await startSupervisor(TREE);
    const firstReaper = await reaperOf(id);
    process.kill(firstReaper, 'SIGKILL');
    await eventually(async () => [undefined, firstReaper].includes(await reaperOf(id))).toBe(false);
    const reaper = await reaperOf(id);

    supervisor.kill('SIGKILL');
    await eventually(() => alive([...pids, reaper, other.pid])).toEqual([other.pid]);
  });

  posixTest('leaves nothing after its SIGKILL when its own files have gone, and spares another', async () => {
    const other = testSpawner().spawn(idle());
    const { supervisor, pids, id } = await startSupervisor(TREE, '/no/such/reaper.js');
    const reaper = await reaperOf(id);
    process.kill(reaper, 'SIGHUP');
    supervisor.kill('SIGKILL');
    await eventually(() => alive([...pids, reaper, other.pid])).toEqual([other.pid]);
  });

  // On Windows only the reaper knows the roots, so a later launch has nothing to go by.
  posixTest('sweeps what an earlier one left when its reaper failed too', async () => {
    const { supervisor, pids, id } = await startSupervisor({ command: node(`${DETACH}; ${STAY}`), size: 2 });
    supervisor.kill('SIGSTOP');
    process.kill(await reaperOf(id), 'SIGKILL');
    supervisor.kill('SIGKILL');
    await eventually(() => alive([supervisor.pid])).toEqual([]);
    expect(await alive(pids)).toHaveLength(2);
    await testSpawner().sweepAbandoned(id);
    expect(await alive(pids)).toEqual([]);
  });

  test('starts its reaper at the first spawn, and on closing ends everything and spawns no more', async () => {
    const spawner = testSpawner();
    expect(await reaperOf(spawner.id)).toBeUndefined();
    const pids = [spawner.spawn(idle()).pid, await reaperOf(spawner.id)];
    expect(await alive(pids)).toHaveLength(2);
    await spawner.close();
    expect(await alive(pids)).toEqual([]);
    expect((await spawner.spawn(sh('true')).exited).error).toMatch(/shutting down/);
  });

  test('warns when its reaper is missing', async () => {
    const warnings = [];
    testSpawner({ reaperScript: '/no/such/reaper.js', warn: (text) => warnings.push(text) }).spawn(idle());
    await eventually(() => warnings[0]).toMatch(/no\/such\/reaper\.js.*missing/);
  });
});
