import { expect } from '@playwright/test';
import { test } from './window.ts';

test('a setting that is typed back is not unsaved, and one that is unsaved outlasts the page', async ({ open }) => {
  const { page, button } = await open();
  const field = page.getByLabel('Away after (seconds)');
  await button('App settings').click();
  await field.fill('90');
  await page.reload();
  await button('App settings').click();
  await expect(field).toHaveValue('90');
  await expect(button('Save changes')).toBeVisible();
  await field.fill('60');
  await expect(button('Save changes')).toBeHidden();
});
