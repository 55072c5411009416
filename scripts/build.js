// `npm run build [-- electron|renderer]` builds what has changed, and installs nothing.
import { build } from './lib/build.js';
import { main } from './lib/run.js';

const parts = process.argv.slice(2);
await main(() => build(parts.length > 0 ? parts : undefined));
