import { defineConfig } from '@playwright/test';

// Tests wait for conditions, so the limits only bound a failure. They are long enough for a heavily loaded machine.
export default defineConfig({
  testDir: 'test/e2e',
  timeout: 240_000,
  expect: { timeout: 45_000 },
  // Windows on one display would take the keyboard from each other.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
