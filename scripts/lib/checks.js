import { ROOT } from './paths.js';
import { announce, isInterruption, runInForeground } from './run.js';
import { runOnElectronNode } from './runtime.js';
import { withDisplay } from './system-packages.js';
import { findTestNode } from './test-node.js';

const IN_ROOT = { cwd: ROOT };
const VITEST = ['node_modules/vitest/vitest.mjs', 'run'];
/** The suites spend much of their time waiting for a child or a window. */
const CHECKS_AT_ONCE = 2;

const tool = (script, args) => runInForeground(process.execPath, [`node_modules/${script}`, ...args], IN_ROOT);

export const CHECKS = {
  format: (args) => tool('prettier/bin/prettier.cjs', ['--check', '--cache', '.', ...args]),
  types: (args) => tool('typescript/bin/tsc', args),
  lint: (args) => tool('oxlint/bin/oxlint', ['--config=oxlint.config.js', ...args]),
  unused: (args) => tool('knip/bin/knip.js', args),
  unit: (args) => runOnElectronNode([...VITEST, 'test/unit', ...args], IN_ROOT),
  vitest: (args) => runOnElectronNode([...VITEST, ...args], IN_ROOT),
  'vitest-on-node': (args) => runInForeground(findTestNode(), [...VITEST, ...args], IN_ROOT),
  e2e: (args) =>
    runInForeground(
      ...withDisplay(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', ...args]),
      IN_ROOT,
    ),
};

/** Starts the checks in this order, each as soon as there is room, and returns the exit code. */
export async function runChecks(names, args = []) {
  const waiting = [...names];
  const results = [];
  let interruption = null;

  async function runInTurn() {
    while (waiting.length > 0 && interruption === null) {
      const name = waiting.shift();
      announce(`Checking: ${name}`);
      const startedAtMs = performance.now();
      const code = await CHECKS[name](args);
      if (isInterruption(code)) interruption = code;
      results.push({ name, passed: code === 0, seconds: Math.round((performance.now() - startedAtMs) / 1000) });
    }
  }

  await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, runInTurn));
  if (interruption !== null) return interruption;
  for (const { name, passed, seconds } of results) announce(`${name}: ${passed ? 'passed' : 'FAILED'} (${seconds} s)`);
  return results.every(({ passed }) => passed) ? 0 : 1;
}
