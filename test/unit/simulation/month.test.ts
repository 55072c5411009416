import { expect, test, vi } from 'vitest';
import { OUTCOMES } from '../../../shared/ledger.ts';
import { SimulatedFleet } from './simulated-fleet.ts';

const SEEDS = (process.env.SIMULATION_SEEDS ?? '1').split(',').map(Number);
const HOLDS = [
  'crash-loop',
  'keeps-failing',
  'keeps-blocked',
  'signed-out',
  'folder-missing',
  'usd-per-day',
  'usage-limit',
  'disk-full',
  'check-broke',
  'no-progress',
];
const OF_CHECKS = ['done', 'reason:stuck', 'reason:check-broke', 'killed-in-check', 'killed-in-undo'];

test.each(SEEDS)('30 days of 20 agents under random faults and actions break no invariant (seed %i)', (seed) => {
  vi.stubEnv('TZ', 'UTC');
  // Lehmer's generator: any seed from 1 up gives its own month.
  let last = seed;
  const fleet = new SimulatedFleet(() => (last = (last * 48271) % (2 ** 31 - 1)) / (2 ** 31 - 1), 20);
  fleet.run(30);

  // The auditors throw on a broken invariant. This shows that they had every kind of thing to audit.
  const total = (what) => fleet.agents.reduce((sum, { auditor }) => sum + (auditor.counts[what] ?? 0), 0);
  const unseen = [...OUTCOMES, ...OF_CHECKS, 'background-call', ...HOLDS.map((code) => `hold:${code}`)].filter(
    (what) => total(what) === 0,
  );
  expect(unseen).toEqual([]);
  expect(OUTCOMES.reduce((sum, outcome) => sum + total(outcome), 0)).toBeGreaterThan(10_000);
});
