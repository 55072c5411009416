import { expect, test } from 'vitest';
import { rowsOf, shiftBetween } from '../../../shared/timeline/rows.ts';
import { item, tick } from './builders.ts';

const view = (fields = {}) => ({ density: 'steps', toggled: new Set(), approvals: [], liveEntryId: null, ...fields });
const call = (id, parentId) => ({ type: 'tool-call', id, tool: 'Read', input: {}, parentId });
const result = (id, parentId) => ({ type: 'tool-result', id, isError: false, text: `result of ${id}`, parentId });
const outline = (rows) =>
  rows.map((row) => '  '.repeat(row.depth ?? 0) + (row.call?.id ?? row.event?.type ?? row.type));

const turn = item(tick(1), [
  { type: 'init', model: 'm', version: '1', tools: [] },
  call('agent'),
  call('parallel'),
  call('inner', 'agent'),
  result('parallel'),
  result('inner', 'agent'),
  { type: 'text', text: 'Found it.', parentId: 'agent' },
  result('agent'),
  { type: 'text', text: 'Done.' },
  { type: 'result', exitReason: 'completed', isError: false },
]);

test('each density shows more of a turn than the one before', () => {
  expect(outline(rowsOf(turn, view({ density: 'outcomes' })))).toEqual(['head']);
  expect(outline(rowsOf(turn, view()))).toEqual(['head', 'agent', 'parallel', 'text']);
  expect(outline(rowsOf(turn, view({ density: 'everything' })))).toEqual([
    'head',
    'init',
    'agent',
    '  inner',
    '  text',
    'parallel',
    'text',
    'result',
    'ending',
  ]);
});

test('parallel calls get their own results, whatever the order of arrival', () => {
  const calls = rowsOf(turn, view()).filter((row) => row.type === 'call');
  expect(calls.map((row) => [row.result.text, row.stepCount])).toEqual([
    ['result of agent', 2],
    ['result of parallel', 0],
  ]);
});

test('a toggled row does the opposite of its density', () => {
  const [head, subagent] = rowsOf(turn, view());
  expect(outline(rowsOf(turn, view({ toggled: new Set([subagent.key]) })))).toContain('  inner');
  expect(outline(rowsOf(turn, view({ toggled: new Set([head.key]) })))).toEqual(['head']);
  expect(rowsOf(turn, view({ density: 'outcomes', toggled: new Set([head.key]) }))).toHaveLength(4);
});

test('a question shows at every density, in place of its call', () => {
  const asking = item(tick(2, { outcome: null, endedAt: null }), [call('a'), result('a'), call('b')]);
  const approvals = [
    { id: 'q', entryId: 2, callId: 'b' },
    { id: 'other', entryId: 9, callId: 'z' },
  ];
  const rows = rowsOf(asking, view({ approvals }));
  expect(outline(rows)).toEqual(['head', 'a', 'approval']);
  expect(rows.map((row) => [row.needsUser, row.isLast])).toEqual([
    [true, false],
    [true, false],
    [true, true],
  ]);
  expect(outline(rowsOf(asking, view({ approvals, density: 'outcomes' })))).toEqual(['head', 'approval']);
});

test('a tick that went wrong says why even when it is closed', () => {
  expect(outline(rowsOf(item(tick(3, { outcome: 'failed' })), view({ density: 'outcomes' })))).toEqual([
    'head',
    'ending',
  ]);
});

test('events whose call is on an earlier page are kept', () => {
  const cut = { ...item(tick(4), [result('gone'), call('child', 'gone')]), hasEarlierEvents: true };
  expect(outline(rowsOf(cut, view()))).toEqual(['head', 'earlier', 'tool-result', 'child']);
});

test('notes and ticks that never ran are single lines', () => {
  const entries = [
    tick(5, { kind: 'note', outcome: null }),
    tick(6, { outcome: 'missed' }),
    tick(7, { outcome: 'skipped' }),
  ];
  expect(outline(entries.flatMap((entry) => rowsOf(item(entry), view())))).toEqual(['line', 'line', 'line']);
});

test('the shift between two lists counts the rows added or dropped above those that stay', () => {
  const rows = (keys) => [...keys].map((key) => ({ key }));
  expect(
    [
      ['cd', 'abcd'],
      ['abcd', 'cde'],
      ['ab', 'abc'],
      ['ab', 'xy'],
    ].map(([a, b]) => shiftBetween(rows(a), rows(b))),
  ).toEqual([2, -2, 0, 0]);
});

test('a question that ran out of time stays beside its call, and no longer marks the tick as waiting', () => {
  const approvals = [{ id: 'q', entryId: 8, callId: 'a', expired: true }];
  const rows = rowsOf(item(tick(8, { outcome: 'blocked' }), [call('a')]), view({ approvals }));
  expect(outline(rows)).toEqual(['head', 'a', 'approval', 'ending']);
  expect(rows[0].needsUser).toBe(false);
});
