import { expect, test } from 'vitest';
import { Repeats } from '../../../electron/core/checks/repeats.ts';

const bash = (command, text = 'same') => ({
  tool: 'Bash',
  input: { command, description: String(Math.random()) },
  text,
});
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** The numbers of the calls that were warned of, and of the one that ended the tick. */
function judge(calls, { limit = 10, hasTasks = false, kind = 'tick' } = {}) {
  const seen = { warned: [], stuck: null };
  let number = 0;
  const repeats = new Repeats({
    journal: { append: () => {} },
    limit: () => limit,
    hasBackgroundTasks: () => hasTasks,
    onStuck: () => (seen.stuck ??= number),
  });
  repeats.begin({ kind });
  for (const { text, durationMs = 1, ...call } of calls) {
    number += 1;
    if (repeats.warningFor(call)) seen.warned.push(number);
    repeats.called({ call, result: { text }, durationMs });
  }
  return seen;
}

test.each([
  ['one call', times(12, () => bash('ls')), [5], 10],
  ['two calls in turn', times(12, () => [bash('a'), bash('b')]), [10], 20],
  ['a cycle with a call twice in it', times(12, () => [bash('a'), bash('a'), bash('b')]), [15], 30],
  ['a test run whose timings differ', times(12, (n) => bash('npm test', `1 failed (${n + 1}ms)`)), [5], 10],
])('%s is warned of at half of the limit, and stuck at the limit', (_name, calls, warned, stuck) => {
  expect(judge(calls)).toEqual({ warned, stuck });
});

test.each([
  ['a result that changes', times(30, (n) => bash('wc -l log', `${n} log`)), {}],
  ['the same test after each new edit', times(30, (n) => [bash(`edit ${n}`), bash('npm test')]), {}],
  ['a poll with a pause', times(30, () => bash('sleep 5 && curl -s localhost')), {}],
  ['a poll and a pause in turn', times(30, () => [bash('gh run view'), bash('sleep 5')]), {}],
  ['a look at a running task', times(30, () => ({ tool: 'Read', input: {}, text: '' })), { hasTasks: true }],
  ['a long poll', times(30, () => ({ tool: 'mcp__q__get', mcp: { name: 'get' }, text: '', durationMs: 9000 })), {}],
  ['one call by each of many subagents', times(30, (n) => ({ ...bash('ls'), parentId: String(n) })), {}],
  ['a lifted limit', times(30, () => bash('ls')), { limit: null }],
  ["a person's message", times(30, () => bash('ls')), { kind: 'message' }],
])('%s is not stuck', (_name, calls, options) => {
  expect(judge(calls, options).stuck).toBeNull();
});
