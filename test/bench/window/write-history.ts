// `write-history.ts FILE EVENTS`, for a test that runs on a Node without SQLite.
import { openDatabase } from '../../../electron/core/store/database.ts';
import { inventHistory } from './invent-history.ts';

const [file, eventCount] = process.argv.slice(2);
const database = openDatabase(file).value;
inventHistory(database, Number(eventCount));
database.close();
