import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readProcessTable } from '../../../electron/core/process/process-table.ts';
import { commandLine } from '../../support/command-line.ts';
import { confined, CONTROL, linuxTest as test, localServer } from '../../support/confined.ts';
import { commitAll, git } from '../../support/git.ts';
import { alive, familyOf } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';

const CALLS_ITS_SERVER = `
  const server = require('node:http').createServer((_, response) => response.end(require('dep')));
  server.listen(0, '127.0.0.1', async () => {
    console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
    process.exit();
  });`;
const WHEEL = 'dep-1.0-py3-none-any.whl';
const WAITS = 'touch running; until [ -e go ]; do sleep 0.05; done';

/** One npm package and one wheel, on a registry of the test's own. */
async function registry(box) {
  const folder = join(box.root, 'registry');
  box.write(join(folder, 'package/package.json'), { name: 'dep', version: '1.0.0' });
  box.write(join(folder, 'package/index.js'), 'module.exports = "npm works"');
  execFileSync('tar', ['czf', 'dep.tgz', 'package'], { cwd: folder });
  box.write(join(folder, 'dep.py'), 'print("pip works")');
  box.write(join(folder, 'dep-1.0.dist-info/METADATA'), 'Metadata-Version: 2.1\nName: dep\nVersion: 1.0\n');
  box.write(join(folder, 'dep-1.0.dist-info/WHEEL'), 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n');
  box.write(join(folder, 'dep-1.0.dist-info/RECORD'), '');
  execFileSync('python3', ['-m', 'zipfile', '-c', WHEEL, 'dep.py', 'dep-1.0.dist-info'], { cwd: folder });
  return localServer((path) => readFileSync(join(folder, path)));
}

test.for([
  ['the top of a repository', '.', false],
  ['a subfolder', 'packages/app', false],
  ['a worktree', '.', true],
])('installing, testing and committing work in %s', async ([, subfolder, worktree]) => {
  const { box, app, start } = await confined();
  const { url, address } = await registry(box);
  const folder = join(box.folder, subfolder);
  const dependencies = { dep: `${url}/dep.tgz` };
  box.write(join(folder, 'package.json'), { name: 'app', dependencies, scripts: { test: 'node test.js' } });
  box.write(join(folder, 'package-lock.json'), {
    lockfileVersion: 3,
    packages: {
      '': { name: 'app', dependencies },
      'node_modules/dep': { version: '1.0.0', resolved: dependencies.dep },
    },
  });
  box.write(join(folder, 'test.js'), CALLS_ITS_SERVER);
  box.write(join(folder, '.gitignore'), 'node_modules\nvenv\n');
  box.write(join(box.home, '.npmrc'), '; a login would be here');
  box.write('.husky/README', 'Its folder of hooks is made by an install.');
  git(box.folder, 'init');
  git(box.folder, 'config', 'core.hooksPath', '.husky/_');
  commitAll(box.folder);
  const agent = await start({ folder, worktree, sandbox: { hosts: [address] } });
  const commit = (name) =>
    `echo > ${name} && git add -A && git commit -qm Work && git show --format= --name-only --relative`;

  const { texts, stops } = await agent.run(
    'npm ci --no-audit --no-fund && npm test',
    // The system's pip spares the seconds that installing another takes.
    `python3 -m venv --without-pip venv && python3 -m pip --python venv/bin/python install -q --no-index ${url}/${WHEEL} && venv/bin/python -c 'import dep'`,
    commit('by-agent'),
    'echo $SANDBOX_RUNTIME',
  );
  expect(texts).toEqual([expect.stringContaining('npm works'), expect.stringContaining('pip works'), 'by-agent', '1']);
  expect(stops).toEqual([]);

  const gate = { command: `npm ci -s --no-audit && npm test -s && ${commit('by-gate')}` };
  expect(await app.call('gate.test', { agentId: agent.id, gate })).toMatchObject({ output: 'npm works\nby-gate' });
  expect(existsSync(join(box.home, '.npm'))).toBe(false);
});

test('a repository that a command makes in a plain folder gets no placeholder', async () => {
  const { start } = await confined();
  const agent = await start();
  const { texts } = await agent.run('ls -A | grep bashrc; git init -q; echo > a; git add -A && git ls-files');
  expect(texts).toEqual(['.bashrc\na']);
});

test('placeholders show in no git status, wake nobody and need no review, and a SIGKILL leaves neither them nor socat', async () => {
  const { box, app, start } = await confined();
  git(box.folder, 'init');
  const excludes = box.write('.git/info/exclude', 'running');
  const agent = await start();
  const watcher = await start({ name: 'watcher', triggers: [{ watch: ['.bashrc', '.mcp.json', '*.txt'] }] });
  await watcher.child();
  box.model.script = (request) =>
    request.prompt.includes('news.txt') || request.text.includes('news.txt')
      ? 'Done.'
      : calling([bash(WAITS)])(request);
  const pid = await agent.child();
  await agent.act('wake');
  await until(() => existsSync(join(box.folder, 'running')));

  expect(readdirSync(box.folder)).toEqual(expect.arrayContaining(['.bashrc', '.mcp.json']));
  expect(git(box.folder, 'status', '--porcelain')).toBe('');
  box.write('news.txt', 'News');
  const woken = await watcher.tickNumber(1);
  const message = (await watcher.events(woken.id)).find(({ type }) => type === 'message').text;
  expect(message).toContain('news.txt');
  expect(message).not.toMatch(/bashrc|mcp/);
  expect(await app.call('agents.list', {})).toMatchObject(Array(2).fill({ holds: [], review: null }));
  await watcher.act('stop');

  const family = await familyOf(pid);
  expect(family.map((each) => existsSync(`/proc/${each}`) && readFileSync(`/proc/${each}/comm`, 'utf8'))).toContain(
    'socat\n',
  );
  await agent.act('pause');
  process.kill(pid, 'SIGKILL');
  await agent.tickNumber(1);

  expect(await alive(family)).toEqual([]);
  expect(
    readdirSync(box.folder)
      .filter((name) => name !== '.claude')
      .sort(),
  ).toEqual(['.git', 'news.txt', 'running']);
  expect(readFileSync(excludes, 'utf8')).toBe('running');
  git(box.folder, 'config', 'is.unlocked', 'yes');
});

test.for(['its command', 'its gate'])(
  'a SIGKILL of Tickwork during %s leaves no placeholder and no process',
  async (during) => {
    const box = await sandbox(calling([bash(WAITS)]));
    git(box.folder, 'init');
    const file = box.write(join(box.root, 'agent.json'), {
      folder: box.folder,
      prompt: 'Tick.',
      tools: { default: 'allow' },
      gate: during === 'its gate' ? { command: WAITS } : null,
      ...CONTROL,
    });
    const run = commandLine(box).start('run', file);
    await until(() => existsSync(join(box.folder, 'running')));
    expect(existsSync(join(box.folder, '.bashrc'))).toBe(true);
    const [{ pid }] = await commandLine(box).ls();
    const family = await familyOf((await readProcessTable()).find((each) => each.pid === pid).parentPid);

    await run.end('SIGKILL');

    await until(async () => (await alive(family)).length === 0);
    expect(
      readdirSync(box.folder)
        .filter((name) => name !== '.claude')
        .sort(),
    ).toEqual(['.git', 'running']);
  },
);
