import { expect, test } from 'vitest';
import { CostMeter } from '../../../electron/core/agent/recording/cost-meter.ts';
import { readCostSummary } from '../../../electron/core/drivers/claude/cost-summary.ts';
import { NO_SPEND } from '../../../shared/ledger.ts';

const SUMMARY = `Estimated cost:        $12.35
Usage by model:
   claude-sonnet-5-6:  25.1k input, 812 output, 3.0m cache read, 0 cache write ($12.30)
    claude-haiku-4-5:  7 input, 1 output, 0 cache read, 2.0k cache write, 1 web search ($0.0503)`;

test('a cost summary is read as the least that its rounded figures can stand for, or not at all', () => {
  expect(readCostSummary(SUMMARY)).toEqual({
    costUsd: expect.closeTo(12.345, 6),
    tokens: { input: 25_057, output: 813, cacheRead: 2_950_000, cacheWrite: 1950 },
  });
  expect(readCostSummary(SUMMARY.replace('25.1k', '25,1 mil'))).toBeNull();
  expect(readCostSummary('You are using your subscription')).toBeNull();
});

test('a rounded reading never charges less than nothing, and the result makes the sum exact', async () => {
  const spend = (costUsd, input, cacheRead) => ({ costUsd, tokens: { ...NO_SPEND.tokens, input, cacheRead } });
  const charges = [];
  const meter = new CostMeter(() => Promise.resolve(spend(1.25, 150, 2_950_000)), spend(1, 100, 3_000_000));
  meter.read((more) => charges.push(more));
  meter.oweLatest();
  await meter.caughtUp();
  meter.settle({ spend: spend(0.5, 50, 20_000), total: NO_SPEND }, (more) => charges.push(more));
  expect(charges).toEqual([spend(0.25, 50, 0), spend(0.25, 0, 20_000)]);
});
