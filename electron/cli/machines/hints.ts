import { describeProblem, type Problem } from '../../../shared/problem.ts';

/** The start of a command in backticks, unless it is one that takes no `--on`, or only names the supervisor. */
const SUGGESTED = /`tickwork (?!attach|demo|machine|run`)(?=[a-z])/g;

let machineName: string | null = null;

export function aimHintsAt(name: string): void {
  machineName = name;
}

/**
 * Tickwork's own words, with `--on` in each command that they suggest. Pasted without it, one would act on this
 * computer's agent of the same name.
 */
export function hint(text: string): string {
  return machineName === null ? text : text.replaceAll(SUGGESTED, `$&--on ${machineName} `);
}

export function describeWithHints(problem: Problem): string {
  return describeProblem({ ...problem, remedy: hint(problem.remedy) });
}
