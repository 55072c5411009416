// `write-history.ts FILE EVENTS`, for a test that runs on a Node without SQLite.
import path from 'node:path';
import { openDatabase } from '../../../electron/core/store/database.ts';
import { inventHistory } from './invent-history.ts';
import { addLongTicks } from './long-ticks.ts';

const [file, eventCount] = process.argv.slice(2);
const database = openDatabase(file).value;
inventHistory(database, Number(eventCount));
database.close();
addLongTicks({ dataFolder: path.dirname(file), agents: [{ id: 10 }] });
