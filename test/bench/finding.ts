/** One part of the benchmark. It cleans up after itself, and throws if the work did not really happen. */
export type Row = (options: { quick: boolean; huge?: boolean }) => Promise<Finding[]>;

/** One line of the table. */
export interface Finding {
  work: string;
  unit: string;
  samples: number[];
  baseline?: { name: string; samples: number[] };
  target: Target;
  /** Printed under the table. */
  note?: string;
}

export interface Target {
  text: string;
  isMet: (samples: number[], baseline: number[]) => boolean;
}

/** The smallest sample that this share of the samples does not exceed. */
export function percentile(samples: number[], percent: number) {
  return samples.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((samples.length * percent) / 100) - 1)];
}

export function median(samples: number[]) {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export const ratio = (samples: number[], baseline: number[]) => median(samples) / median(baseline);

export const ratioAtMost = (limit: number): Target => ({
  text: `≤ ${limit}×`,
  isMet: (samples, baseline) => ratio(samples, baseline) <= limit,
});

export const fasterBy = (factor: number): Target => ({
  text: `≥ ${factor}× faster`,
  isMet: (samples, baseline) => ratio(baseline, samples) >= factor,
});

export const medianAtMost = (limit: number, unit: string): Target => ({
  text: `≤ ${limit} ${unit}`,
  isMet: (samples) => median(samples) <= limit,
});

export const medianUnder = (limit: number, unit: string): Target => ({
  text: `< ${limit} ${unit}`,
  isMet: (samples) => median(samples) < limit,
});

export const percentileUnder = (percent: number, limit: number, unit: string): Target => ({
  text: `${percent}% under ${limit} ${unit}`,
  isMet: (samples) => percentile(samples, percent) < limit,
});

export const allOf = (...targets: Target[]): Target => ({
  text: targets.map(({ text }) => text).join(', '),
  isMet: (samples, baseline) => targets.every(({ isMet }) => isMet(samples, baseline)),
});
