import { test } from '@playwright/test';
import { inRoot } from '../../scripts/lib/paths.js';
import { SIZES, THEMES, TOURS } from '../e2e/every-screen.ts';

for (const [name, tour] of Object.entries(TOURS)) {
  test(`every screen of ${name} is saved under screenshots/`, async () => {
    test.slow();
    await tour(async (page, screen) => {
      for (const size of SIZES) {
        await page.setViewportSize(size);
        for (const colorScheme of THEMES) {
          await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
          await page.screenshot({ path: inRoot(`screenshots/${screen}-${size.width}-${colorScheme}.png`) });
        }
      }
    });
  });
}
