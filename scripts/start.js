// `npm start [-- ARGS]` is the `tickwork` command, after whatever set-up the checkout needs.
import { launchTickwork } from './lib/launch.js';
import { prepare } from './lib/prepare.js';
import { main } from './lib/run.js';

await main(() => {
  prepare();
  return launchTickwork(process.argv.slice(2));
});
