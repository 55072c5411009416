import path from 'node:path';
import { DATABASE_FILE } from '../../../electron/core/app/create-core.ts';
import { openDatabase } from '../../../electron/core/store/database.ts';
import { lastId, saveEntry, selectEntries } from '../../../electron/core/store/entries.ts';
import { insertEvent } from '../../../electron/core/store/events.ts';
import { indexStep } from '../../../electron/core/store/search/index-step.ts';
import { IN_HUGE_TICK, IN_LONG_TICK } from './long-tick-texts.ts';

const RESULT = 'A line of some file here\n'.repeat(320);

/** Gives the last agent a tick of 7,000 events and then 24 of 200, in which each call has a result of 8 KB. */
export function addLongTicks({ dataFolder, agents }) {
  const database = openDatabase(path.join(dataFolder, DATABASE_FILE)).value;
  const [last] = selectEntries(database, 'WHERE agent_id = ? AND quiet = 0 ORDER BY id DESC LIMIT 1', agents.at(-1).id);
  let [{ number }, id, seq] = [last, lastId(database, 'entries'), database.number('SELECT max(seq) FROM events')];

  function addTick(eventCount: number, sought?: { text: string; calls: number[] }) {
    const at = Date.now();
    saveEntry(database, { ...last, id: ++id, number: ++number, dueAt: at, startedAt: at, endedAt: at });
    for (let call = 0; call < eventCount / 2; call++) {
      const common = { id: `toolu_${id}_${call}`, entryId: id, at };
      const input = { file_path: sought?.calls.includes(call) ? sought.text : `file-${call}.txt` };
      insertEvent(database, { ...common, seq: ++seq, type: 'tool-call', tool: 'Read', input });
      insertEvent(database, { ...common, seq: ++seq, type: 'tool-result', isError: false, text: RESULT });
    }
  }

  database.transaction(() => {
    addTick(7000, IN_HUGE_TICK);
    for (let tick = 0; tick < 24; tick++) addTick(200, tick === 12 ? IN_LONG_TICK : undefined);
  });
  while (indexStep(database));
  database.close();
}
