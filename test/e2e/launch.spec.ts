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
  await app.close();

  expect(readFileSync(log, 'utf8')).not.toContain('Exiting GPU process');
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
  expect(chromiums).toContain('NO_AT_BRIDGE');
  expect(inherited.filter((entry) => chromiums.includes(entry.split('=')[0]))).toEqual([]);
});
