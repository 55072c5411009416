import { rmSync } from 'node:fs';
import { test } from '@playwright/test';
import { inRoot } from '../../scripts/lib/paths.js';
import { visitEveryScreen } from '../e2e/every-screen.ts';

test('every screen is saved under screenshots/', async () => {
  test.slow();
  rmSync(inRoot('screenshots'), { recursive: true, force: true });
  await visitEveryScreen((page, screen, theme) =>
    page.screenshot({ path: inRoot(`screenshots/${screen}-${theme}.png`) }),
  );
});
