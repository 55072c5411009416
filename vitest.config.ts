import { defineConfig } from 'vitest/config';

// Tests wait for conditions, so this only bounds a failure. It is long enough for a heavily loaded machine.
const TIMEOUT_MS = 120_000;

export default defineConfig({
  test: {
    include: ['test/{unit,integration}/**/*.test.{ts,tsx,js}'],
    testTimeout: TIMEOUT_MS,
    hookTimeout: TIMEOUT_MS,
    // Most of a test's time is spent waiting for a child, so even two cores are worth two workers.
    maxWorkers: '100%',
    execArgv: ['--disable-warning=ExperimentalWarning'],
  },
});
