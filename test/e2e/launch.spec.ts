import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { until } from '../support/until.ts';
import { appEnvironment, launchWindow, test } from './window.ts';

test('with no graphics device the GPU process starts once, and does not fail under the opening window', async ({
  box,
}) => {
  test.skip(process.platform !== 'linux' || existsSync('/dev/dri'), 'This machine may have a GPU.');
  const log = path.join(box.root, 'chromium.log');
  const env = { ...box.env, ELECTRON_ENABLE_LOGGING: '1', ELECTRON_LOG_FILE: log };

  const { app } = await launchWindow({ ...box, env });
  const { isAccelerated, processes } = await app.evaluate(({ app }) => ({
    isAccelerated: app.isHardwareAccelerationEnabled(),
    processes: app.getAppMetrics(),
  }));
  const text = readFileSync(log, 'utf8');
  await app.close();

  // Each line starts with its writer's id, so a process that failed shows whatever Chromium calls the failure.
  const writers = (level) =>
    [...text.matchAll(RegExp(`^\\[(\\d+):[\\d/.]+:${level}:`, 'gm'))].map(([, pid]) => Number(pid));
  const running = processes.map(({ pid }) => pid);
  expect(writers('\\w+')).not.toEqual([]);
  expect(processes.map(({ type }) => type)).toContain('GPU');
  expect(writers('ERROR').filter((pid) => !running.includes(pid))).toEqual([]);
  expect(text).not.toContain('Exiting GPU process');
  expect(isAccelerated).toBe(false);
});

test('an agent inherits none of the variables that Chromium sets for itself', async ({ box, open }) => {
  test.skip(process.platform !== 'linux', 'It reads /proc.');
  const { app, addAgent, status } = await open();
  await addAgent({ name: 'scout' });
  const pid = await until(async () => (await status('scout')).pid);

  const inherited = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  const chromiums = (await app.evaluate(() => Object.keys(process.env))).filter(
    (name) => !(name in appEnvironment(box)),
  );
  expect(inherited).toContain(`HOME=${box.home}`);
  expect(chromiums).toContain('NO_AT_BRIDGE');
  expect(inherited.filter((entry) => chromiums.includes(entry.split('=')[0]))).toEqual([]);
});
