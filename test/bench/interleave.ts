import { setTimeout as delay } from 'node:timers/promises';

/** Real wakes are further apart than this, and find the caches cold and each check due. */
const PACE_MS = 3000;
/** Lets another measure's after-effects finish, so that they fall on no sample. */
const SETTLE_MS = 250;

type Measure = (round: number) => number | Promise<number>;

/**
 * Takes one sample of each measure in every round, so that a change in the machine's load falls on all alike. The
 * order rotates, so that none always goes first. The warm-up rounds are run and not kept.
 */
export async function interleave<Name extends string>(
  measures: Record<Name, Measure>,
  { rounds, warmUp = 1 }: { rounds: number; warmUp?: number },
) {
  const names = Object.keys(measures) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, []])) as Record<Name, number[]>;
  for (let round = 0; round < warmUp + rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      const sample = await measures[name](round);
      if (round >= warmUp) samples[name].push(sample);
    }
  }
  return samples;
}

/** Each sample begins at least 3 s after the end of this measure's last. */
export function paced(measure: Measure): Measure {
  let endedAtMs = performance.now();
  return async (round) => {
    await delay(Math.max(SETTLE_MS, endedAtMs + PACE_MS - performance.now()));
    const sample = await measure(round);
    endedAtMs = performance.now();
    return sample;
  };
}

export async function elapsedMs(work: () => unknown) {
  const startedAtMs = performance.now();
  await work();
  return performance.now() - startedAtMs;
}
