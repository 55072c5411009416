import { appendFileSync, mkdirSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { recordUnseen } from '../../electron/core/agent/recording/record-unseen.ts';
import { UnseenSpending } from '../../electron/core/agent/recording/unseen-spending.ts';
import { claudeTranscripts } from '../../electron/core/drivers/claude/driver.ts';
import { Spending } from '../../electron/core/fleet/admission/spending.ts';
import { Journal } from '../../electron/core/journal/journal.ts';
import { DAY_MS, HOUR_MS } from '../../shared/duration.ts';
import { emptyLedger } from '../support/ledger.ts';
import { temporaryFolder } from '../support/temporary-folder.ts';

const reply = (id, tokens, at = Date.now() + 1000) => ({
  type: 'assistant',
  timestamp: new Date(at).toISOString(),
  message: { id, usage: { input_tokens: tokens } },
});
const total = (inputTokens, costUSD) => ({ type: 'cost-state', modelUsage: { model: { inputTokens, costUSD } } });

/** A conversation that had used 100 tokens for $1 when its process started. */
async function marked() {
  const { database, writes, journal, addAgent } = emptyLedger();
  const { folder } = temporaryFolder();
  const append = (name, ...lines) => {
    const path = join(folder, 'projects/agent', `${name}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    // As on a file system that keeps coarse times.
    const coarse = new Date(Date.now() - 1000);
    utimesSync(path, coarse, coarse);
  };
  append('first', reply('old', 100, Date.now() - 1000), total(100, 1));
  const agentId = addAgent('agent');
  const unseen = new UnseenSpending({ agentId, database, writes }, claudeTranscripts, expect.fail);
  const agentJournal = new Journal({ agentId, ledger: journal, writes });
  await unseen.mark('terminal', { CLAUDE_CONFIG_DIR: folder }, 'first');
  const settle = async () => {
    const charges = [];
    await unseen.settle((found) => {
      charges.push([found.spend.tokens.input, found.spend.costUsd]);
      recordUnseen(agentJournal, found, () => undefined);
    });
    return charges;
  };
  return { database, writes, unseen, append, settle };
}

test("the cost is Claude Code's own where it saved one, with calls that left no reply", async () => {
  const { append, settle } = await marked();
  append('first', reply('new', 10), total(150, 8));
  expect(await settle()).toEqual([[50, 7]]);
});

test('without a saved total, each reply counts once, at the rate of the conversation', async () => {
  const { append, settle } = await marked();
  append('first', reply('new', 10), reply('new', 10), 'not a record');
  append('first/subagents/workflows/one/agent-a', reply('new', 10), reply('sub', 40));
  expect(await settle()).toEqual([[50, 0.5]]);
});

test('a branch made in the terminal is not charged for what it copied', async () => {
  const { unseen, append, settle } = await marked();
  append('first', reply('new', 100), total(200, 2));
  unseen.entered('branch');
  append('branch', reply('new', 100), reply('own', 100), total(300, 3));
  expect(await settle()).toEqual([[200, 2]]);
});

test('a launch that is killed after its charge leaves nothing to be charged again', async () => {
  const { unseen, append, settle } = await marked();
  append('first', reply('new', 100), total(200, 2));
  vi.spyOn(unseen, 'forget').mockImplementationOnce(() => undefined);
  expect(await settle()).toEqual([[100, 1]]);
  expect(await settle()).toEqual([]);
});

test("what was spent yesterday and found today takes nothing from today's limit", async () => {
  const { database, writes, append, settle } = await marked();
  append('first', reply('new', 100), total(200, 2));
  vi.setSystemTime(Date.now() + DAY_MS + 2 * HOUR_MS);
  onTestFinished(() => vi.useRealTimers());
  expect(await settle()).toEqual([[100, 1]]);
  const spending = new Spending(database, writes);
  spending.add(1, 5, Date.now() - DAY_MS - 2 * HOUR_MS);
  expect(spending.budget('fleet', null, Date.now()).spentUsd).toBe(0);
});
