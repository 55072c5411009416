import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { inRoot } from './scripts/lib/paths.js';

// Tests wait for conditions, so this only bounds a failure. It is long enough for a heavily loaded machine.
const TIMEOUT_MS = 120_000;

/** A module keeps the mock or the time zone that it was loaded with, so such a file cannot share modules. */
const CHANGES_MODULES = /\bvi\.(mock|doMock|resetModules|stubEnv)\(/;

const files = ['test/unit', 'test/integration'].flatMap((folder) =>
  readdirSync(inRoot(folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.test\.(tsx?|js)$/.test(name))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
);
const isolated = files.filter((file) => CHANGES_MODULES.test(readFileSync(inRoot(file), 'utf8')));
const shared = files.filter((file) => !isolated.includes(file));

export default defineConfig({
  test: {
    // Starting a process and loading the core for each file would cost more than most files' tests.
    projects: [
      { extends: true, test: { name: 'shared', include: shared, isolate: false } },
      { extends: true, test: { name: 'isolated', include: isolated } },
    ],
    setupFiles: ['test/support/restore-globals.ts'],
    testTimeout: TIMEOUT_MS,
    hookTimeout: TIMEOUT_MS,
    // Most of a test's time is spent waiting for a child, so even two cores are worth two workers.
    maxWorkers: '100%',
    execArgv: ['--disable-warning=ExperimentalWarning'],
  },
});
