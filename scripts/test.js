// `npm test` runs every check. `npm test -- CHECK [ARGS]` runs one, as in `npm test -- e2e --grep prompt`.
import { ROOT } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { announce, isInterruption, main, runInForeground, ScriptError } from './lib/run.js';
import { runOnElectronNode } from './lib/runtime.js';
import { installSandbox, withDisplay } from './lib/system-packages.js';

const IN_ROOT = { cwd: ROOT };

const tool = (script, args) => runInForeground(process.execPath, [`node_modules/${script}`, ...args], IN_ROOT);

const CHECKS = {
  format: (args) => tool('prettier/bin/prettier.cjs', ['--check', '.', ...args]),
  types: (args) => tool('typescript/bin/tsc', args),
  lint: (args) => tool('oxlint/bin/oxlint', ['--config=oxlint.config.js', ...args]),
  unused: (args) => tool('knip/bin/knip.js', args),
  vitest: (args) => runOnElectronNode(['node_modules/vitest/vitest.mjs', 'run', ...args], IN_ROOT),
  e2e: (args) =>
    runInForeground(
      ...withDisplay(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', ...args]),
      IN_ROOT,
    ),
};

/** Two lanes of about equal length, side by side: the suites spend much of their time waiting for a child or a window. */
const LANES = [
  ['lint', 'e2e'],
  ['vitest', 'format', 'types', 'unused'],
];

await main(async () => {
  const [only, ...args] = process.argv.slice(2);
  if (only !== undefined && !Object.hasOwn(CHECKS, only)) {
    throw new ScriptError(`There is no check "${only}". Use one of: ${Object.keys(CHECKS).join(', ')}.`);
  }
  prepare();
  installSandbox();

  const results = [];
  let interruption = null;
  async function runInTurn(names) {
    for (const name of names) {
      if (interruption !== null) return;
      announce(`Checking: ${name}`);
      const startedAtMs = performance.now();
      const code = await CHECKS[name](args);
      if (isInterruption(code)) interruption = code;
      results.push({ name, passed: code === 0, seconds: Math.round((performance.now() - startedAtMs) / 1000) });
    }
  }

  await Promise.all((only === undefined ? LANES : [[only]]).map(runInTurn));
  if (interruption !== null) return interruption;
  for (const { name, passed, seconds } of results) announce(`${name}: ${passed ? 'passed' : 'FAILED'} (${seconds} s)`);
  return results.every(({ passed }) => passed) ? 0 : 1;
});
