// `node scripts/node.js FILE [ARGS]` runs a file, TypeScript included, on Electron's Node. It installs and builds nothing.
import { main } from './lib/run.js';
import { runOnElectronNode } from './lib/runtime.js';

await main(() => runOnElectronNode(process.argv.slice(2)));
