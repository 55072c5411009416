// What macOS and Windows do otherwise, on tables and texts in their formats, so that it is checked on every system.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dataFolderPath } from '../../electron/core/app/data-folder.ts';
import { interactiveLaunch, lastSessionIn } from '../../electron/core/drivers/claude/interactive.ts';
import { createFamily } from '../../electron/core/process/family.ts';
import { homeOf } from '../../electron/core/process/install-places.ts';
import { parseWindowsTable } from '../../electron/core/process/process-listings.ts';
import { oneAtATime } from '../../electron/core/process/process-table.ts';
import { describeWebhook } from '../../electron/core/triggers/webhook/address.ts';
import { templateIds } from '../../shared/agent/templates.ts';

describe('on Windows, the family of a spawn', () => {
  // Far above any real pid, since a family leaves out the process that asks.
  const BASE = 900_000_000;
  async function membersOf(rows, diedAtMs) {
    const text = rows.map(([pid, parent, at]) => `${BASE + pid} ${BASE + parent} ${at} 4096 "C:\\a b.exe" -x\r\n`);
    const family = createFamily({ spawnerId: 'X', serial: 1 });
    family.roots.add({ pid: BASE + 1, notBeforeMs: 1000, notAfterMs: 1010, diedAtMs });
    return (await family.members(Promise.resolve(parseWindowsTable(text.join(''))))).map(({ pid }) => pid - BASE);
  }
  const [root, child, grandchild] = [
    [1, 0, 1005],
    [2, 1, 2000],
    [3, 2, 3000],
  ];

  test('is its descendants, without the orphans of earlier holders of their pids', async () => {
    expect(await membersOf([root, child, grandchild, [4, 1, 500], [5, 2, 1500], [6, 0, 2000]])).toEqual([1, 2, 3]);
  });

  test('keeps its orphans, and spares a stranger that has its pid and the children of that', async () => {
    expect(await membersOf([[1, 0, 5000], child, grandchild, [4, 1, 6000]])).toEqual([2, 3]);
  });

  test('spares the orphans of a stranger that had its pid for a moment', async () => {
    expect(await membersOf([child, [4, 1, 6000]], 4000)).toEqual([2]);
  });
});

test('callers share a listing of processes, but never one that began before they asked, nor its failure', async () => {
  const readings = [];
  const read = oneAtATime(() => readings[readings.push(Promise.withResolvers()) - 1].promise);
  const first = read();
  await expect.poll(() => readings).toHaveLength(1);
  const later = [read(), read()];
  readings[0].reject(new Error('Stuck'));
  await expect(first).rejects.toThrow('Stuck');
  await expect.poll(() => readings).toHaveLength(2);
  readings[1].resolve('fresh');
  expect(await Promise.all(later)).toEqual(['fresh', 'fresh']);
});

test("the home is the one that Claude Code uses, and the data folder is in each system's own place", () => {
  const env = { HOME: 'H:\\', USERPROFILE: 'C:\\Users\\ada', LOCALAPPDATA: 'local' };
  expect([homeOf(env, 'win32'), homeOf(env, 'darwin')]).toEqual([env.USERPROFILE, env.HOME]);
  expect(dataFolderPath(env, 'win32')).toBe(join('local', 'Tickwork'));
  expect(dataFolderPath(env, 'darwin')).toContain(join('Library', 'Application Support', 'Tickwork'));
});

test('the curl line for Windows names the program, and has the only quotes that cmd.exe knows', () => {
  expect(describeWebhook(20_000, 1, 'abc', 'win32').curl).toBe(
    'curl.exe http://127.0.0.1:20000/agents/1 -H "Authorization: Bearer abc" -d Hello',
  );
});

test("the terminal's hooks need no Git Bash on Windows, and their lines are read with CRLF", () => {
  const { hooks } = interactiveLaunch({ frozenSettings: null, paths: {} }, 'win32').settings;
  for (const [report] of [hooks.SessionStart, hooks.UserPromptSubmit]) expect(report.hooks[0].shell).toBe('powershell');
  const sessionId = crypto.randomUUID();
  expect(lastSessionIn(`{"session_id":"${sessionId}"}\r\n\r\n`)).toBe(sessionId);
});

test('Windows is offered no template whose gate is written for sh', () => {
  expect(templateIds({ isWindows: true })).toEqual(['inbox', 'failing-tests', 'pull-requests', 'blank']);
  expect(templateIds({ isWindows: false })).toHaveLength(5);
});
