import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { REAPER_SCRIPT } from '../../../electron/core/app/supervise-data-folder.ts';
import { locateClaude } from '../../../electron/core/drivers/claude/locate.ts';
import { MINIMUM_CLAUDE_VERSION } from '../../../electron/core/drivers/claude/version.ts';
import { createSpawner } from '../../../electron/core/process/spawner.ts';
import { OLDER_RELEASES } from '../../../scripts/lib/claude-releases.js';
import { claudeUnderTest } from '../../support/claude-under-test.ts';
import { posixTest } from '../../support/posix-test.ts';

const spawner = createSpawner({ reaperScript: REAPER_SCRIPT });
const home = mkdtempSync(join(tmpdir(), 'tickwork-locate-'));
afterAll(async () => {
  await spawner.close();
  rmSync(home, { recursive: true });
});

/** With no PATH and no usual places but those given, nothing that is installed on this computer can be found. */
const locate = ({ env = {}, manualPath = null, usualPlaces = [] }) =>
  locateClaude({ env: { HOME: home, USERPROFILE: home, ...env }, manualPath, usualPlaces, spawner });

function install(folder, script = 'echo "2.1.358 (Claude Code)"') {
  const path = join(home, folder, 'claude');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\necho >> "$0.runs"\n${script}\n`, { mode: 0o755 });
  return path;
}

test('the real CLI is accepted with its version', async () => {
  const { path, version } = claudeUnderTest();
  const env = { TICKWORK_CLAUDE: path, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' };
  expect(await locate({ env })).toEqual({ ok: true, value: { path, version } });
});

test('the oldest release that is accepted is one that `npm run test:compat` runs', () => {
  expect(OLDER_RELEASES[0]).toBe(MINIMUM_CLAUDE_VERSION);
});

// The stand-ins for `claude` are sh scripts, which Windows cannot run.
posixTest('the variable comes before the setting, the PATH and the usual places', async () => {
  const [named, manual, onPath, usual] = ['named', 'manual', 'on path', 'usual'].map((folder) => install(folder));
  const rest = { env: { PATH: dirname(onPath) }, usualPlaces: [dirname(usual)] };
  const found = await Promise.all([
    locate({ ...rest, env: { ...rest.env, TICKWORK_CLAUDE: named }, manualPath: manual }),
    locate({ ...rest, manualPath: '~/manual/claude' }),
    locate(rest),
    locate({ ...rest, env: { PATH: home } }),
  ]);
  expect(found.map(({ value }) => value.path)).toEqual([named, manual, onPath, usual]);
});

posixTest('a wrong explicit path is an error although another `claude` is at hand', async () => {
  const usualPlaces = [dirname(install('spare'))];
  const notExecutable = install('plain');
  chmodSync(notExecutable, 0o644);
  for (const path of [join(home, 'nowhere'), home, notExecutable]) {
    const { problem } = await locate({ env: { TICKWORK_CLAUDE: path }, usualPlaces });
    expect(problem).toMatchObject({ code: 'claude-missing', cause: expect.stringContaining(`CLAUDE is ${path}`) });
  }
  expect((await locate({ manualPath: '/nowhere', usualPlaces })).problem.cause).toContain('Settings');
  expect((await locate({})).problem).toMatchObject({
    code: 'claude-missing',
    remedy: expect.stringMatching(/Install/),
  });
});

posixTest('an old version is refused, an upgrade is noticed, and an unchanged file is asked once', async () => {
  const manualPath = install('upgraded', 'echo "2.1.99 (Claude Code)"');
  expect((await locate({ manualPath })).problem).toMatchObject({
    code: 'claude-too-old',
    remedy: 'Run `claude update`.',
  });
  for (const version of ['2.10.0', '2.11.0']) {
    install('upgraded', `echo "${version} (Claude Code)"`);
    const found = [
      ...(await Promise.all([locate({ manualPath }), locate({ manualPath })])),
      await locate({ manualPath }),
    ];
    expect(found.map(({ value }) => value.version)).toEqual([version, version, version]);
  }
  expect(readFileSync(`${manualPath}.runs`, 'utf8')).toBe('\n\n\n');
});

posixTest.each([
  ['echo "no node here" >&2; exit 127', 'no node here'],
  ['echo "git version 2.39.5"', 'git version'],
])('a program that runs `%s` is reported in its own words', async (script, words) => {
  const { problem } = await locate({ manualPath: install(words, script) });
  expect(problem).toMatchObject({ code: 'claude-broken', cause: expect.stringContaining(`: ${words}`) });
});

posixTest.each([
  ['npm', '@ECHO off\r\nCALL :find_dp0\r\n"%dp0%\\..\\package\\claude.exe"   %*\r\n', true],
  ['pnpm', '@SETLOCAL\r\n@"%~dp0\\..\\package\\claude.exe"   %*\r\n', true],
  ['a person who adds a flag', '"%~dp0\\..\\package\\claude.exe" --verbose %*\r\n', false],
])('a `claude.cmd` by %s is passed over only if it does nothing of its own', async (_, text, isPassedOver) => {
  const [program, shim] = [join(home, 'package/claude.exe'), join(home, 'shims/claude.cmd')];
  renameSync(install('package'), program);
  renameSync(install('shims', `echo "2.1.358 (Claude Code)"; exit\n${text}`), shim);
  expect((await locate({ manualPath: shim })).value.path).toBe(isPassedOver ? realpathSync(program) : shim);
});
