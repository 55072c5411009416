import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { launchWindow, test } from './window.ts';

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
