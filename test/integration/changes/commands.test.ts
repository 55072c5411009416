import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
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
  const kill = `case "$*" in *"cat-file --batch") [ -e ${box.root}/armed -a -e ${box.folder}/f0 ] && kill -9 $PPID;; esac`;
  mkdirSync(join(box.root, 'bin'));
  writeFileSync(join(box.root, 'bin/git'), `#!/bin/sh\n${kill}\nexec ${which.sync('git')} "$@"`, { mode: 0o755 });
  box.env.PATH = `${box.root}/bin:${box.env.PATH}`;
  const tickwork = commandLine(box);
  const pidOfSupervisor = async () => JSON.parse(textOf(box.dataFolder, 'owner.json')).pid;

  const first = tickwork.start('run', '.', '--prompt', 'rm f*; touch ../ran; sleep 100', '--allow-all', '--no-sandbox');
  await until(() => existsSync(join(box.root, 'ran')));
  process.kill(await pidOfSupervisor(), 'SIGKILL');
  await first.ended;

  box.write('../armed', '');
  await tickwork.run('undo', 'agent');
  expect(['f0', 'f99'].map((name) => existsSync(join(box.folder, name)))).toEqual([true, false]);
  rmSync(join(box.root, 'armed'));

  const app = await supervisor(box);
  expect(contentsOf(box.folder)).toEqual(start);
  expect(await app.agent(1).ticks()).toMatchObject([{ changes: { files: 100, undone: true } }]);
});
