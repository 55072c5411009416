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

export async function elapsedMs(work: () => unknown) {
  const startedAtMs = performance.now();
  await work();
  return performance.now() - startedAtMs;
}
