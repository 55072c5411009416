import type { Until } from '../../../shared/agent/check.ts';
import type { CommandRun } from '../../../shared/checks.ts';
import { durationMs, HOUR_MS } from '../../../shared/duration.ts';
import { oneLine } from '../../../shared/format.ts';
import type { Entry, Verdict } from '../../../shared/ledger.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Journal } from '../journal/journal.ts';
import type { Outcome, RunRequest, Runs } from './runs.ts';

/** Past this, the timeline shows the end of the output once there is one. */
const MAX_LIVE_CHARACTERS = 200_000;

/** Runs a command with its output live in this turn's timeline. */
export async function runLive(
  turn: Entry,
  request: RunRequest,
  { runs, journal: { live } }: { runs: Runs; journal: Pick<Journal, 'live'> },
): Promise<Outcome> {
  let shown = 0;
  const onOutput = (text: string): void => {
    if (shown > MAX_LIVE_CHARACTERS) return;
    shown += text.length;
    live.add(turn.id, 'output', shown > MAX_LIVE_CHARACTERS ? `${text}\n[The end follows when it is over]` : text);
  };
  try {
    return await runs.run({ ...request, onOutput });
  } finally {
    if (shown > 0) live.end();
  }
}

export function limitsOf({ command, timeout }: Until): { command: string; timeoutMs: number } {
  return { command, timeoutMs: durationMs(timeout) };
}

/** For a step with so many runs. A worktree may have to be set up first. */
export function deadlineFor({ timeout }: Until, runCount: number): number {
  return HOUR_MS + runCount * durationMs(timeout);
}

/** Whoever interrupts a tick does not want to wait for its tests. */
export function isCalledOff({ reasonCode }: Verdict, signal: AbortSignal): boolean {
  return signal.aborted || reasonCode === 'interrupt' || reasonCode === 'restart';
}

export function quoted(command: string): string {
  return `\`${oneLine(command, 80)}\``;
}

/** Null for a run that gave an answer. */
export function problemOf(key: 'check' | 'until', { command, result, ending }: CommandRun): Problem | null {
  if (result !== 'not-run') return null;
  const effect = key === 'check' ? 'Its work goes unchecked' : 'It cannot tell when it is done';
  return {
    code: `${key}-not-run`,
    cause: `${effect}: ${quoted(command)} ${ending}.`,
    remedy: `Mend the \`${key}\` command, its time-out or the sandbox in the agent’s settings.`,
  };
}
