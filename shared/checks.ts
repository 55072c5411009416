import { counted } from './format.ts';

export type CheckResult = 'passed' | 'failed' | 'not-run';

/** What the check said of a tick, and of the files before it. */
export interface TickCheck {
  result: CheckResult;
  before: CheckResult;
  /** Of a pass: the existing tests, and the check's own scripts, that the tick changed or deleted. */
  changedTests?: string[];
}

/** One run of the `check` or the `until` command. */
export interface CommandRun {
  command: string;
  result: CheckResult;
  /** Follows the command: `exited with 1`, `was not found`. */
  ending: string;
  /** Its end. */
  output: string;
  durationMs: number;
}

export interface CheckEvent extends CommandRun {
  type: 'check';
  /** `retry` is a failure that is about to be tried once more. */
  role: 'check' | 'retry' | 'until';
  changedTests: string[];
}

export const CHECK_WORDS: Record<CheckResult, string> = { passed: 'passed', failed: 'failed', 'not-run': 'not run' };

export const DOUBT = ', but the agent changed ';
const NAMED_TESTS = 3;

/** `passed, but changed test/sum.test.js`. */
export function describeCheck({ result, before, changedTests = [] }: TickCheck): string {
  if (changedTests.length > 0) return `passed, but changed ${nameTests(changedTests)}`;
  return result === 'failed' && before === 'failed' ? 'failed, as before' : CHECK_WORDS[result];
}

export function describeCheckEvent({ role, result, ending, changedTests }: CheckEvent): string {
  const doubt = changedTests.length > 0 ? `${DOUBT}${nameTests(changedTests)}` : '';
  if (result === 'not-run') return `${role === 'until' ? 'Goal not tested' : 'Check not run'}: it ${ending}`;
  if (role === 'until') return result === 'passed' ? `Goal reached${doubt}` : 'Goal not reached';
  return role === 'retry' ? 'Check failed, so it runs once more' : `Check ${result}${doubt}`;
}

export function nameTests(paths: string[]): string {
  const more = paths.length - NAMED_TESTS;
  return paths.slice(0, NAMED_TESTS).join(', ') + (more > 0 ? ` and ${counted(more, 'more file')}` : '');
}
