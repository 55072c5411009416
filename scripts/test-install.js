// `npm run test:install [-- ARGS]` installs Tickwork in each way outside the checkout, and runs it. ARGS are Playwright's.
import { ROOT } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { main, runInForeground, ScriptError } from './lib/run.js';
import { withDisplay } from './lib/system-packages.js';

await main(() => {
  if (process.platform !== 'linux') throw new ScriptError('The install tests run only on Linux.');
  prepare();
  const args = ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/install', ...process.argv.slice(2)];
  return runInForeground(...withDisplay(process.execPath, args), { cwd: ROOT });
});
