import { expect, type Locator, type Page } from '@playwright/test';

export type Look = (page: Page, screen: string) => Promise<unknown>;
export type Sights = ReturnType<typeof sightsOf>;

/** A tour's stops. Each calls `look` once its landmark shows that the screen is ready. */
export function sightsOf(page: Page, look: Look) {
  async function see(screen: string, landmark: Locator) {
    await expect(landmark).toBeVisible();
    await page.mouse.move(0, 0);
    await look(page, screen);
  }

  async function seeDialog(screen: string, opener: Locator, landmark = page.getByRole('dialog')) {
    await opener.click();
    await see(screen, landmark);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  }
  return { see, seeDialog };
}
