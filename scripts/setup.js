// `npm run setup` installs and builds whatever is missing or out of date.
import { prepare } from './lib/prepare.js';
import { announce, main } from './lib/run.js';

await main(() => {
  prepare();
  announce('Ready. Try `npm run demo`, `npm start` or `node scripts/tickwork.js --help`.');
});
