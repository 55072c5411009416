import { readFileSync } from 'node:fs';
import { insertAgent } from '../../../electron/core/store/agents.ts';
import type { Database } from '../../../electron/core/store/database.ts';
import { saveEntry } from '../../../electron/core/store/entries.ts';
import { insertEvent } from '../../../electron/core/store/events.ts';
import { indexStep } from '../../../electron/core/store/search/index-step.ts';
import { addToSpendTotals, addToTickTotals } from '../../../electron/core/store/totals.ts';
import { inRoot } from '../../../scripts/lib/paths.js';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { MINUTE_MS } from '../../../shared/duration.ts';
import { NO_SPEND } from '../../../shared/ledger.ts';
import { seededRandom } from '../../soak/random.ts';

export const AGENT_NAMES = Array.from({ length: 20 }, (_, index) => `agent-${String(index + 1).padStart(2, '0')}`);
/** In this many replies, spread evenly over the time and the agents. */
export const RARE = { text: 'ledger mismatch', hits: 10 };

const EVENTS_PER_TICK = 8;
const ROUND_MS = 5 * MINUTE_MS;
const SPEND = { costUsd: 0.004, tokens: { input: 40, output: 300, cacheRead: 18_000, cacheWrite: 900 } };
/** Real English and code, which the lock file pins. */
const CORPUS = `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/lib.dom.d.ts`;

/** Twenty agents that have ticked until now, with a skipped tick before each that worked. All of it is indexed. */
export function inventHistory(database: Database, eventCount: number) {
  withoutJournal(database, () => writeHistory(database, eventCount));
}

/** The log would have all of it written twice. A file that was left unfinished is thrown away. */
export function withoutJournal(database: Database, write: () => void) {
  database.exec('PRAGMA main.journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536');
  write();
  database.exec('PRAGMA main.journal_mode = WAL');
}

function writeHistory(database: Database, eventCount: number) {
  const write = eventWriter();
  const agents = AGENT_NAMES.map((name) => {
    const definition = definitionSchema.parse({ name, folder: '/', prompt: 'Look.' });
    return insertAgent(database, definition, 0).id;
  });
  const ticks = eventCount / EVENTS_PER_TICK;
  const ticksPerRare = ticks / RARE.hits;
  const firstAt = Date.now() - Math.ceil(ticks / agents.length) * ROUND_MS;
  let seq = 0;
  database.transaction(() => {
    for (let tick = 0; tick < ticks; tick++) {
      const round = Math.floor(tick / agents.length);
      const at = firstAt + Math.round((tick * ROUND_MS) / agents.length);
      const common = { agentId: agents[tick % agents.length], kind: 'tick', trigger: 'every', count: 1, check: null };
      const times = { dueAt: at, startedAt: at, endedAt: at + 4000 };
      const skipped = { outcome: 'skipped', reasonCode: 'gate-empty', reason: null, summary: null, ...NO_SPEND };
      const unsent = { sessionId: null, promptVersion: null };
      addTick(database, { id: 2 * tick + 1, number: 2 * round + 1, ...common, ...times, ...skipped, ...unsent });

      const events = write(tick, tick % ticksPerRare === Math.floor(tick / ticksPerRare));
      const worked = { outcome: 'worked', reasonCode: 'ran-tool', reason: 'Ran Bash', ...SPEND };
      const sent = { sessionId: null, promptVersion: 1, summary: events.at(-2).text.slice(0, 80) };
      addTick(database, { id: 2 * tick + 2, number: 2 * round + 2, ...common, ...times, ...worked, ...sent });
      for (const body of events) insertEvent(database, { ...body, seq: ++seq, entryId: 2 * tick + 2, at });
    }
  });
  for (let hasMore = true; hasMore;) {
    // The app commits after each step. Fewer commits only make this quicker.
    hasMore = database.transaction(() => Array.from({ length: 200 }, () => indexStep(database)).at(-1));
  }
}

function addTick(database: Database, entry) {
  saveEntry(database, entry);
  addToTickTotals(database, entry, entry.outcome);
  if (entry.costUsd > 0) addToSpendTotals(database, entry, entry, entry.startedAt);
}

function eventWriter() {
  const corpus = readFileSync(inRoot(CORPUS), 'utf8');
  const prose = corpus.match(/(?<= \* )The .{60,}/g).join(' ');
  const random = seededRandom('history').next;
  const slice = (text: string, length: number) => {
    const start = text.indexOf(' ', Math.floor(random() * (text.length - 1000))) + 1;
    return text.slice(start, start + length).trim();
  };
  return (tick: number, isRare: boolean) => {
    const [first, second] = [`toolu_${tick}a`, `toolu_${tick}b`];
    const file = `src/module-${Math.floor(random() * 500)}.ts`;
    return [
      { type: 'thinking', text: slice(prose, 120) },
      { type: 'tool-call', id: first, tool: 'Read', input: { file_path: file } },
      { type: 'tool-result', id: first, isError: false, text: slice(corpus, 400) },
      { type: 'text', text: slice(prose, 100) },
      { type: 'tool-call', id: second, tool: 'Bash', input: { command: `npm test -- ${file}` } },
      { type: 'tool-result', id: second, isError: false, text: slice(corpus, 160) },
      { type: 'text', text: `${slice(prose, 200)}${isRare ? ` There is a ${RARE.text}.` : ''}` },
      { type: 'result', exitReason: 'completed', isError: false },
    ];
  };
}
