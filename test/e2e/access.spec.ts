import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { visitEveryScreen } from './every-screen.ts';

test('axe finds nothing serious on any screen in either theme', async () => {
  test.slow();
  const findings = [];
  await visitEveryScreen(async (page, screen, theme) => {
    // Electron cannot open the blank page that axe would otherwise work in.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    // The themes differ only in their colours.
    const { violations } = await (theme === 'light' ? axe : axe.withRules('color-contrast')).analyze();
    for (const { id, nodes } of violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))) {
      findings.push(...nodes.map(({ html, any }) => `${screen}, ${theme}: ${id}: ${html} ${any[0]?.message ?? ''}`));
    }
  });
  expect(findings).toEqual([]);
});
