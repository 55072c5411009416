import { expect, test } from '@playwright/test';
import { seriousFindings } from './axe.ts';
import { SIZES, THEMES, TOURS } from './every-screen.ts';

for (const [name, tour] of Object.entries(TOURS)) {
  test(`axe finds nothing serious on any screen of ${name}, in either theme`, async () => {
    test.slow();
    const findings = [];
    await tour(async (page, screen) => {
      // More has to scroll in the smaller window, and all that scrolls must take the keyboard.
      await page.setViewportSize(SIZES.at(-1));
      for (const colorScheme of THEMES) {
        await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
        // The themes differ only in their colours.
        const found = await seriousFindings(page, colorScheme === 'light' ? {} : { rules: ['color-contrast'] });
        findings.push(...found.map((finding) => `${screen}, ${colorScheme}: ${finding}`));
      }
    });
    expect(findings).toEqual([]);
  });
}
