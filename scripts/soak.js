// `npm run soak [-- --minutes N --seed S]` runs ten real agents under random faults, and audits what was recorded.
import { inRoot } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { main } from './lib/run.js';
import { runOnElectronNode } from './lib/runtime.js';

await main(() => {
  prepare(['electron']);
  return runOnElectronNode([inRoot('test/soak/soak.ts'), ...process.argv.slice(2)]);
});
