import { expect, type Page, test } from '@playwright/test';
import axe from 'axe-core';
import { visitEveryScreen } from './every-screen.ts';

test('axe finds nothing serious on any screen in either theme', async () => {
  test.slow();
  const findings = [];
  await visitEveryScreen(async (page, screen, theme) => {
    // The themes differ only in their colours.
    const found = await seriousFindings(page, theme === 'light' ? {} : { runOnly: ['color-contrast'] });
    findings.push(...found.map((finding) => `${screen}, ${theme}: ${finding}`));
  });
  expect(findings).toEqual([]);
});

async function seriousFindings(page: Page, options) {
  // Loading axe costs more than running it, so each page gets it once.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  return page.evaluate(async (given) => {
    const { violations } = await window.axe.run({ ...given, resultTypes: ['violations'], selectors: false });
    return violations
      .filter(({ impact }) => ['serious', 'critical'].includes(impact))
      .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html} ${any[0]?.message ?? ''}`));
  }, options);
}
