// `npm run check` is for use while working: all of `npm test` that needs no build, `claude` or window.
import { runChecks } from './lib/checks.js';
import { prepare } from './lib/prepare.js';
import { main } from './lib/run.js';

await main(() => {
  prepare([]);
  return runChecks(['unit', 'types', 'lint', 'format', 'unused']);
});
