// `npm run bench [-- ROW... --quick --huge]` measures each row beside its baseline. docs/performance.md gives the method.
import { inRoot } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { main, runInForeground } from './lib/run.js';
import { withDisplay } from './lib/system-packages.js';

await main(() => {
  prepare();
  const args = [inRoot('scripts/node.js'), inRoot('test/bench/bench.ts'), ...process.argv.slice(2)];
  return runInForeground(...withDisplay(process.execPath, args));
});
