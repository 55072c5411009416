import { expect, test } from 'vitest';
import { pruneStep } from '../../../electron/core/store/retention.ts';
import {
  forgetOlderStartingTrees,
  listStartingTrees,
  readTickInputs,
  saveStartingFiles,
  setPinned,
} from '../../../electron/core/store/tick-inputs.ts';
import { countChanges, readChangeCounts } from '../../../electron/core/store/turn-changes.ts';
import { emptyLedger } from '../../support/ledger.ts';

const FILES = JSON.stringify({ folders: Array(100).fill('src/features/timeline') });
const IDLE = { outcome: 'idle', reasonCode: 'only-looked', reason: 'Only looked' };

function ticking() {
  const { database, writes, journal, addAgent } = emptyLedger();
  function tick(agentId, tree, told = { uuid: crypto.randomUUID(), isOpening: false, events: [] }) {
    const entry = journal.open({ agentId, kind: 'tick' });
    journal.keepForTrials(entry, told);
    journal.close(entry, IDLE);
    writes.flush();
    saveStartingFiles(database, entry.id, tree, FILES);
    countChanges(database, entry.id);
    return entry.id;
  }
  return { database, tick, first: addAgent('first'), second: addAgent('second') };
}

test('what a tick began with is read back whole, and a later snapshot of the same tick leaves it', () => {
  const { database, tick, first } = ticking();
  const told = { uuid: crypto.randomUUID(), isOpening: true, events: [{ id: 1, payload: 'Long' }] };
  const id = tick(first, 'a', told);
  saveStartingFiles(database, id, 'b', '{}');
  expect(readTickInputs(database, id)).toEqual({ isPinned: false, told, tree: 'a', files: FILES });
  expect(readChangeCounts(database, id)).toEqual({ files: 0, added: 0, removed: 0, undone: false });
});

test('an idle tick keeps under 45 bytes for trials, however many folders there are', () => {
  const { database, tick, first, second } = ticking();
  const bytes = () => database.number("SELECT sum(pgsize - unused) FROM dbstat WHERE name GLOB 'tick_[is]*'");
  const round = () => [tick(first, 'a'), tick(second, 'b')];
  round();
  const before = bytes();
  const ids = Array.from({ length: 200 }, round).flat();
  expect((bytes() - before) / ids.length).toBeLessThan(45);
  expect(ids.slice(-2).map((id) => readTickInputs(database, id).tree)).toEqual(['a', 'b']);
});

test('a shared start stays for a pinned tick, and goes with the last tick that has it', () => {
  const { database, tick, first } = ticking();
  const ids = [...'aaabbcde'].map((tree) => tick(first, tree));
  setPinned(database, ids[1], true);
  expect(forgetOlderStartingTrees(database, first)).toBe(true);
  expect(ids.map((id) => readTickInputs(database, id).tree ?? '-').join('')).toBe('aaa---de');

  const prune = () => {
    while (pruneStep(database, { oldestAt: Date.now() + 1, maxBytes: Infinity }));
  };
  prune();
  expect(listStartingTrees(database, first)).toEqual(['a', 'e']);
  setPinned(database, ids[1], false);
  prune();
  expect(database.all('SELECT tree FROM tick_starts')).toEqual([{ tree: 'e' }]);
});
