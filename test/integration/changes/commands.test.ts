import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { commandLine } from '../../support/command-line.ts';
import { GIT_ENV } from '../../support/git.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { runningItsPrompt, textOf, tickWith } from '../../support/shell-agent.ts';
import { contentsOf } from '../../support/snapshots.ts';
import { spawnTickwork } from '../../support/spawn-tickwork.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

test('diff prints a patch that git applies, and undo and redo work with no supervisor up', async () => {
  const box = await sandbox(runningItsPrompt);
  box.write('a', 'one\r\n');
  box.write('old name', 'moved\n');
  const copy = join(box.root, 'copy');
  cpSync(box.folder, copy, { recursive: true });
  const app = await supervisor(box);
  const agent = await app.start({ env: { API_TOKEN: 'very-secret-token' } });
  const edits = String.raw`printf 'caf\351\033[1m\r\n' > a; mv 'old name' new; printf '\0\1' > bin; chmod +x bin; ln -s a link`;
  const { id } = await tickWith(agent, edits);
  const edited = contentsOf(box.folder);
  await tickWith(agent, 'echo $API_TOKEN > leak');
  await app.core.close();
  const tickwork = commandLine(box);

  const patch = spawnTickwork(box, ['diff', 'agent', String(id)]);
  const chunks = [];
  patch.stdout.on('data', (chunk) => chunks.push(chunk));
  await patch;
  execFileSync('git', ['apply'], { cwd: copy, env: GIT_ENV, input: Buffer.concat(chunks), stdio: 'pipe' });
  expect(contentsOf(copy)).toEqual(edited);
  expect(await tickwork.ok('diff', 'agent')).toMatch(/^\+•+$/m);
  const since = JSON.parse(await tickwork.ok('diff', 'agent', '--since', '1h', '--json'));
  expect(since.map(({ path }) => path)).toEqual(['a', 'bin', 'leak', 'link', 'new']);
  expect(since[0]).toEqual({ path: 'a', status: 'changed', added: 1, removed: 1 });
  expect(await tickwork.ok('report')).toMatch(/Unreviewed changes\n +agent: 2 turns/);

  box.write('a', 'the user\n');
  expect(await tickwork.run('undo', 'agent', String(id))).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/a was changed later[^]*Nothing was changed/),
  });
  expect(await tickwork.ok('undo', 'agent', String(id), '--force', '--dry-run')).toMatch(/overwrite a\n/);
  expect(textOf(box.folder, 'a')).toBe('the user\n');
  await tickwork.ok('undo', 'agent', String(id), '--force');
  expect(textOf(box.folder, 'a')).toBe('one\r\n');
  expect((await tickwork.jsonLines('ticks', 'agent'))[0].changes).toEqual({
    files: 4,
    added: 2,
    removed: 1,
    undone: true,
  });
  await tickwork.ok('redo', 'agent');
  expect(textOf(box.folder, 'a')).toBe('the user\n');

  await tickwork.ok('reviewed', 'agent');
  expect(JSON.parse(await tickwork.ok('report', '--json')).unreviewed).toEqual([]);
  expect(await tickwork.run('undo', 'agent', '--path', 'typo')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('typo'),
  });
});

test('a tick that a kill cut off still has its diff, and an undo that a kill cut off is finished', async () => {
  const box = await sandbox(runningItsPrompt);
  for (let index = 0; index < 100; index++) box.write(`f${index}`, String(index));
  const start = contentsOf(box.folder);
  // This git kills the undo that runs it, once the first batch of files has been written.
  const pastStandby = 'pid=$PPID; grep -qs tickwork-standby /proc/$pid/cmdline && read _ _ _ pid _ < /proc/$pid/stat';
  const kill = `case "$*" in *"cat-file --batch") [ -e ${box.root}/armed -a -e ${box.folder}/f0 ] && kill -9 $pid;; esac`;
  mkdirSync(join(box.root, 'bin'));
  writeFileSync(join(box.root, 'bin/git'), `#!/bin/sh\n${pastStandby}\n${kill}\nexec ${which.sync('git')} "$@"`, {
    mode: 0o755,
  });
  box.env.PATH = `${box.root}/bin:${box.env.PATH}`;
  const tickwork = commandLine(box);
  const pidOfSupervisor = async () => JSON.parse(textOf(box.dataFolder, 'owner.json')).pid;

  const first = tickwork.start('run', '.', '--prompt', 'rm f*; touch ../ran; sleep 100', '--allow-all', '--no-sandbox');
  await until(() => existsSync(join(box.root, 'ran')));
  process.kill(await pidOfSupervisor(), 'SIGKILL');
  await first.ended;

  expect(JSON.parse(await tickwork.ok('diff', 'agent', '--json'))).toHaveLength(100);
  box.write('../armed', '');
  await tickwork.run('undo', 'agent');
  expect(['f0', 'f99'].map((name) => existsSync(join(box.folder, name)))).toEqual([true, false]);
  rmSync(join(box.root, 'armed'));

  const app = await supervisor(box);
  expect(contentsOf(box.folder)).toEqual(start);
  expect(await app.agent(1).ticks()).toMatchObject([{ changes: { files: 100, undone: true } }]);
});

test('after a kill, undo means the tick that was cut off, and spares what was edited since', async () => {
  const box = await sandbox(runningItsPrompt);
  const tickwork = commandLine(box);
  const run = (prompt) => ['run', '.', '--prompt', prompt, '--allow-all', '--no-sandbox', '--ticks', '1'];
  await tickwork.ok(...run('touch good'));
  const pulse = () => statSync(join(box.dataFolder, 'snapshots/1/open-stretch')).mtimeMs;
  const cutOff = tickwork.start(
    ...run('echo agent > both; until [ -e ../go ]; do sleep 0.05; done; touch late; sleep 100'),
  );
  await until(() => existsSync(join(box.folder, 'both')));
  await until(() => pulse() > statSync(join(box.folder, 'both')).mtimeMs + 2500);
  box.write('../go', '');
  await until(() => existsSync(join(box.folder, 'late')));
  process.kill(JSON.parse(textOf(box.dataFolder, 'owner.json')).pid, 'SIGKILL');
  await cutOff.ended;
  await until(() => Date.now() > pulse() + 2100);
  box.write('both', 'agent\nuser\n');
  box.write('mine', 'user\n');
  const morning = contentsOf(box.folder);

  expect(await tickwork.run('undo', 'agent')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^2 conflicts:\n {2}both was changed after the tick was cut off\n {2}mine /),
  });
  expect(contentsOf(box.folder)).toEqual(morning);
  expect(await tickwork.ok('undo', 'agent', '--path', 'late')).toContain('Undid tick 2');
});

test('an undo takes no file that may be the only copy of what the tick moved or packed', async () => {
  const box = await sandbox(runningItsPrompt);
  box.write('.gitignore', 'data\ninbox\n');
  box.write('data/db', 'only copy');
  box.write('inbox/report', 'only copy');
  box.write('report', 'old');
  box.write('big.csv', 'x'.repeat(11 * 2 ** 20));
  const app = await supervisor(box);
  const packing = 'tar czf backup.tgz data; rm -r data; wc big.csv > big.json; rm big.csv';
  await tickWith(await app.start(), `${packing}; mv inbox/report .; touch plain`);
  await app.core.close();
  const tickwork = commandLine(box);

  expect((await tickwork.run('diff', 'agent')).stderr).toContain('data/ (deleted, and ignored by git)');
  expect((await tickwork.run('undo', 'agent')).stderr).toMatch(/^1 conflict:\n {2}report was moved in/);
  expect(await tickwork.ok('undo', 'agent', '--force')).toMatch(/^no copy +big.csv +\(deleted, and too large\)$/m);
  expect(Object.keys(contentsOf(box.folder))).toEqual(['.gitignore', 'backup.tgz', 'big.json', 'inbox/', 'report']);
  await tickwork.ok('redo', 'agent');
  expect(textOf(box.folder, 'report')).toBe('only copy');
});
