// `npm test` runs every check. `npm test -- CHECK [ARGS]` runs one, as in `npm test -- e2e --grep prompt`.
import { CHECKS, runChecks } from './lib/checks.js';
import { prepare } from './lib/prepare.js';
import { main, ScriptError } from './lib/run.js';
import { findNtfy, findSshd, findUnitLinter, installSandbox } from './lib/system-packages.js';
import { findTestNode } from './lib/test-node.js';

/** The long ones start first, and the short ones fill the time after whichever ends sooner. */
const ALL = ['e2e', 'vitest', 'format', 'lint', 'types', 'unused'];

await main(() => {
  const [only, ...args] = process.argv.slice(2);
  if (only !== undefined && !Object.hasOwn(CHECKS, only)) {
    throw new ScriptError(`There is no check "${only}". Use one of: ${Object.keys(CHECKS).join(', ')}.`);
  }
  prepare();
  installSandbox();
  findSshd();
  if (only === undefined || only.startsWith('vitest')) {
    findNtfy();
    findUnitLinter();
  }
  if (only === undefined || only === 'vitest') findTestNode();
  return runChecks(only === undefined ? ALL : [only], args);
});
