import type { Page } from '@playwright/test';
import axe from 'axe-core';

/** What axe finds serious or critical in the page. `within` is a selector, and `rules` replaces the usual ones. */
export async function seriousFindings(page: Page, { within, rules }: { within?: string; rules?: string[] } = {}) {
  // Loading axe costs more than running it, so each page gets it once.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  return page.evaluate(
    async ([selector, runOnly]) => {
      const options = { runOnly, resultTypes: ['violations'], selectors: false };
      const { violations } = await window.axe.run(selector ?? document, options);
      return violations
        .filter(({ impact }) => ['serious', 'critical'].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html} ${any[0]?.message ?? ''}`));
    },
    [within, rules],
  );
}
