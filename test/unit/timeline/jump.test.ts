import { expect, test } from 'vitest';
import { listLaterEvents } from '../../../electron/core/store/events.ts';
import { readPage } from '../../../electron/core/store/timeline.ts';
import { keysToReveal, rowsOf } from '../../../shared/timeline/rows.ts';
import { withEvent, withLaterEvents } from '../../../shared/timeline/slice.ts';
import { history } from '../../support/history.ts';

const VIEW = { density: 'steps', toggled: new Set(), approvals: [], liveEntryId: null };

function hugeTick() {
  const { database, addAgent, tick } = history();
  const agentId = addAgent('one');
  const steps = Array.from({ length: 3500 }, (_, id) => [
    { type: 'tool-call', id: String(id), tool: 'Read', input: {} },
    { type: 'tool-result', id: String(id), isError: false, text: 'Read it' },
  ]);
  const entryId = tick(agentId, steps.flat()).id;
  tick(agentId, [{ type: 'text', text: 'The next tick' }]);
  const around = (aroundSeq) => readPage(database, { agentId, afterId: entryId - 1, aroundSeq, limit: 12 });
  return { database, entryId, around };
}

test('a jump to any step of a huge tick reads 200 events, with the whole step among them', () => {
  const { around } = hugeTick();
  for (const seq of [1, 2, 3499, 3500, 6900, 7000]) {
    const [item] = around(seq).items;
    expect(item.events.length).toBeLessThanOrEqual(200);
    expect([item.hasEarlierEvents, item.hasLaterEvents]).toEqual([seq > 2, seq < 6900]);
    const { rowKey } = keysToReveal(item, seq, 'steps');
    expect(rowsOf(item, VIEW).find(({ key }) => key === rowKey)).toMatchObject({
      call: { seq: seq - ((seq + 1) % 2) },
      result: { text: 'Read it' },
    });
  }
});

test('the later steps follow with no gap, whatever is pushed meanwhile', () => {
  const { database, entryId, around } = hugeTick();
  let slice = around(6000);
  expect(slice.hasLater).toBe(true);
  for (let last; (last = rowsOf(slice.items[0], VIEW).at(-1)).type === 'later';) {
    slice = withEvent(slice, { type: 'text', text: 'Pushed', entryId, seq: 7000, at: 0 }, false);
    slice = withLaterEvents(
      slice,
      entryId,
      listLaterEvents(database, { entryId, afterSeq: last.afterSeq, limit: 200 }),
    );
  }
  expect(slice.items[0].events.map(({ seq }) => seq)).toEqual(Array.from({ length: 1100 }, (_, index) => 5901 + index));
});
