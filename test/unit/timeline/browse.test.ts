import { expect, test } from 'vitest';
import { firstIdFrom, listCalledTools, nextEntryId, readFilteredPage } from '../../../electron/core/store/browse.ts';
import { readExportPart } from '../../../electron/core/store/export-timeline.ts';
import { readPage } from '../../../electron/core/store/timeline.ts';
import { history, queriesOf } from '../../support/history.ts';

const call = (tool) => ({ type: 'tool-call', id: tool, tool, input: {} });

/** Two agents that tick in turn, a second apart. Every third tick runs Bash, and every other one fails. */
function twoAgents() {
  const ledger = history();
  const [agentId, other] = [ledger.addAgent('one'), ledger.addAgent('two')];
  const ticks = [];
  for (let number = 1; number <= 150; number += 1) {
    ledger.at(number * 1000);
    const calls = number % 3 === 0 ? [call('Bash'), call('Bash')] : [call('Read')];
    ticks.push(ledger.tick(agentId, calls, { outcome: number % 2 === 0 ? 'failed' : 'worked' }));
    ledger.tick(other, [call('Bash'), call('Edit')], { outcome: 'failed' });
  }
  return { ...ledger, agentId, ticks };
}

function exported(database, request) {
  const parts = [readExportPart(database, { ...request, cursor: null })];
  while (parts.at(-1).next) parts.push(readExportPart(database, { ...request, cursor: parts.at(-1).next }));
  return parts.map(({ text }) => text);
}

test.each([
  [{ outcome: 'failed', tool: null }, 2],
  [{ outcome: null, tool: 'Bash' }, 3],
  [{ outcome: 'failed', tool: 'Bash' }, 6],
])('the filter %o pages through exactly the ticks that pass, by an index that holds all of it', (filter, every) => {
  const { database, agentId, ticks } = twoAgents();
  const read = (more = {}) => readFilteredPage(database, { agentId, filter, ...more });
  const pages = [read()];
  while (pages[0].hasEarlier) pages.unshift(read({ beforeId: pages[0].items[0].entry.id }));
  expect(pages.flatMap(({ items }) => items.map(({ entry }) => entry.id))).toEqual(
    ticks.filter(({ number }) => number % every === 0).map(({ id }) => id),
  );
  expect(pages.at(-1).hasLater).toBe(false);
  expect(read({ afterId: 0 })).toMatchObject({ hasEarlier: false, hasLater: pages.length > 1 });

  const queries = queriesOf(database, read);
  expect(queries.flatMap(({ plan }) => plan).join('\n')).not.toMatch(/SCAN|TEMP B-TREE/);
  for (const key of ['outcome', 'tool']) expect(queries[0].plan[0].includes(`${key}=?`)).toBe(filter[key] !== null);
});

test('a time leads to the first entry from then on, and the tools are those of one agent', () => {
  const { database, agentId, ticks } = twoAgents();
  const locate = (at) => nextEntryId(database, agentId, firstIdFrom(database, at));
  expect([0, 70_000, 70_001, 150_001].map(locate)).toEqual([ticks[0].id, ticks[69].id, ticks[70].id, null]);
  expect(listCalledTools(database, agentId)).toEqual(['Bash', 'Read']);
  const plans = queriesOf(database, () => [locate(70_000), listCalledTools(database, agentId)]);
  expect(plans.flatMap(({ plan }) => plan).join('\n')).not.toMatch(/SCAN (entries|entry_tools)|TEMP B-TREE/);
});

test('an export in many parts has each entry and event of its range once, in order', () => {
  const { database, agentId, tick, at } = twoAgents();
  at(200_000);
  const texts = Array.from({ length: 400 }, (_, index) => `line ${index}`);
  tick(
    agentId,
    texts.map((text) => ({ type: 'text', text })),
  );
  at(201_000);
  tick(agentId, []);
  const parts = exported(database, { agentId, span: { from: 11_000, to: 201_000 }, format: 'jsonl' });
  const lines = parts.join('').trimEnd().split('\n').map(JSON.parse);
  expect(parts.length).toBeGreaterThan(3);
  expect(lines.filter(({ type }) => type === 'entry').map(({ number }) => number)).toEqual(
    Array.from({ length: 141 }, (_, index) => index + 11),
  );
  expect(lines.filter(({ type }) => type === 'text').map(({ text }) => text)).toEqual(texts);
});

test('in Markdown, output loses its colours and cannot close its fence', () => {
  const { database, addAgent, tick } = history();
  const agentId = addAgent('one');
  const result = { type: 'tool-result', id: 'Bash', isError: false, text: '\x1b[32m```\x1b[0m\n# not a heading' };
  const { id } = tick(agentId, [call('Bash'), result]);
  tick(agentId, []);
  const [text] = exported(database, { agentId, span: { entryId: id }, format: 'markdown' });
  expect(text).toContain('**Result** of `Bash`\n\n````\n```\n# not a heading\n````\n');
  expect(text.match(/^## .*/gm)).toEqual(['## Tick 1: worked']);
});

test.each([
  ['many events', Array(150).fill(call('Read')), 3],
  ['large events', [call('Read'), { type: 'text', text: 'x'.repeat(300_000) }], 2],
])('ticks with %s make short pages, which still hold every tick once', (_, events, ticksPerPage) => {
  const { database, addAgent, tick } = history();
  const agentId = addAgent('one');
  const ids = Array.from({ length: 7 }, () => tick(agentId, events).id);
  const idsOf = ({ items }) => items.map(({ entry }) => entry.id);

  for (const readFrom of [readPage, readFilteredPage]) {
    const read = (more) => readFrom(database, { agentId, limit: 40, filter: { outcome: null, tool: 'Read' }, ...more });
    const [back, forth] = [[read()], [read({ afterId: 0 })]];
    expect([back[0].items.length, forth[0].items.length]).toEqual([ticksPerPage, ticksPerPage]);
    while (back[0].hasEarlier) back.unshift(read({ beforeId: idsOf(back[0])[0] }));
    while (forth.at(-1).hasLater) forth.push(read({ afterId: idsOf(forth.at(-1)).at(-1) }));
    expect([back.flatMap(idsOf), forth.flatMap(idsOf)]).toEqual([ids, ids]);
  }
});
