import type { CommandRun } from '../../../shared/checks.ts';
import { formatDuration } from '../../../shared/duration.ts';
import type { CommandOptions, CommandResult, Place } from '../interfaces/workplace.ts';

/** A runner sums up at its end. This is about 2,000 tokens. */
const KEPT_CHARACTERS = 8000;
/** So that the cut does not fall inside a secret before that is masked. */
const MARGIN_CHARACTERS = 8000;
const SHELL_ENDINGS: Partial<Record<number, string>> = { 126: 'could not be executed', 127: 'was not found' };
/** cmd.exe exits with 1 for a command that it cannot find. */
const UNKNOWN_TO_CMD = /' is not recognized as an internal or external command/;

export interface Judged {
  run: CommandRun;
  raw: CommandResult;
}

/** `mask` hides the agent's secrets. */
export async function runAndJudge(
  place: Pick<Place, 'runCommand'>,
  command: string,
  { mask, ...options }: CommandOptions & { mask: (text: string) => string },
): Promise<Judged> {
  const startedAt = performance.now();
  let tail = '';
  const onOutput = (text: string): void => {
    tail = (tail + text).slice(-KEPT_CHARACTERS - MARGIN_CHARACTERS);
    options.onOutput?.(text);
  };
  const raw = await place.runCommand(command, { ...options, onOutput });
  const masked = mask(tail);
  const output = (masked.length > KEPT_CHARACTERS ? `…${masked.slice(-KEPT_CHARACTERS)}` : masked).trimEnd();
  const { result, ending } = judge(raw, options.timeoutMs);
  const durationMs = Math.round(performance.now() - startedAt);
  return { raw, run: { command, result, ending: mask(ending), output: output.toWellFormed(), durationMs } };
}

export function notRun(command: string, ending: string): CommandRun {
  return { command, result: 'not-run', ending, output: '', durationMs: 0 };
}

function judge(raw: CommandResult, timeoutMs: number): Pick<CommandRun, 'result' | 'ending'> {
  const obstacle = obstacleTo(raw, timeoutMs);
  if (obstacle !== null) return { result: 'not-run', ending: obstacle };
  const ending = raw.signal === null ? `exited with ${String(raw.code)}` : `died of ${raw.signal}`;
  return { result: raw.code === 0 ? 'passed' : 'failed', ending };
}

/** What makes its exit say nothing about the files. */
function obstacleTo(
  { error, aborted, timedOut, code, stops, stderr }: CommandResult,
  timeoutMs: number,
): string | null {
  if (error !== null) return `could not start: ${error}`;
  if (timedOut) return `did not finish in ${formatDuration(timeoutMs)}`;
  if (aborted) return 'was cut short';
  if (code === 0) return null;
  if (stops.length > 0) return `was stopped by the sandbox, at ${stops.map(({ what }) => what).join(' and ')}`;
  return SHELL_ENDINGS[UNKNOWN_TO_CMD.test(stderr) ? 127 : (code ?? 0)] ?? null;
}
