// Writes what `npm run bench -- navigation --huge` needs, ahead of it. Run it with `node scripts/node.js`.
import { cachedHistory, HUGE_EVENTS } from './stored-history.ts';

console.log(cachedHistory(HUGE_EVENTS));
