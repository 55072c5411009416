import type { Problem } from '../../../shared/problem.ts';
import type { Hold } from '../../../shared/status.ts';

/** What an agent has done since its goal was set, or last reached. */
export interface GoalTally {
  command: string;
  ticks: number;
  costUsd: number;
  added: number;
  removed: number;
  paths: string[];
  /** The existing tests among those. */
  tests: string[];
  /** Some tick has no diff. */
  isPartial: boolean;
}

export interface Standstill {
  /** Digests of the states of the files, of the work, and of commands that reached outside. */
  seen: string[];
  /** In a row, with no progress. */
  ticks: number;
  costUsd: number;
  /** With the digests of what must change to end the hold. */
  held: {
    cause: string;
    since: number;
    state: string | null;
    reportKinds: string[];
    gate: string | null;
    goal: string | null;
  } | null;
}

export interface CheckValues {
  untoldBreak: { command: string; output: string } | null;
  /** The files as a tick left them that began with a pass, and whose check never ended. */
  uncheckedState: string | null;
  breakHold: Hold | null;
  checkProblem: Problem | null;
  untilProblem: Problem | null;
  goalTally: GoalTally | null;
  standstill: Standstill | null;
}
