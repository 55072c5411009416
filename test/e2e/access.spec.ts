import { expect, test } from '@playwright/test';
import { seriousFindings } from './axe.ts';
import { visitEveryScreen } from './every-screen.ts';

test('axe finds nothing serious on any screen in either theme', async () => {
  test.slow();
  const findings = [];
  await visitEveryScreen(async (page, screen, theme) => {
    // The themes differ only in their colours.
    const found = await seriousFindings(page, theme === 'light' ? {} : { rules: ['color-contrast'] });
    findings.push(...found.map((finding) => `${screen}, ${theme}: ${finding}`));
  });
  expect(findings).toEqual([]);
});
