import { InvalidArgumentError } from 'commander';
import { parseDuration } from '../../shared/duration.ts';
import type { Problem, Result } from '../../shared/problem.ts';

export const EXIT = { done: 0, failed: 1, usage: 2 } as const;

/** Carries an expected failure out of a command, to be printed without a stack. */
export class CommandFailure extends Error {
  readonly problem: Problem;
  readonly exitCode: number;

  constructor(problem: Problem, exitCode: number = problem.code === 'bad-input' ? EXIT.usage : EXIT.failed) {
    super(problem.cause);
    this.problem = problem;
    this.exitCode = exitCode;
  }
}

/** The value, or the end of the command. */
export function must<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw new CommandFailure(result.problem);
}

/** As `must`, for a step that fails only on what the person typed or wrote in a file. */
export function mustAccept<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw new CommandFailure(result.problem, EXIT.usage);
}

export function wrongUsage(cause: string, remedy: string): CommandFailure {
  return new CommandFailure({ code: 'bad-input', cause, remedy });
}

/** Reads an option such as `--ticks 3`. */
export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

/** Reads `--since 12h` as the time that long ago. */
export function parseSince(text: string): number {
  const ms = parseDuration(text);
  if (ms === null) throw wrongUsage(`--since "${text}" is not a duration.`, 'Write one such as 90m, 12h or 7d.');
  return Math.max(0, Date.now() - ms);
}
