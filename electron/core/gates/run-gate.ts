import { createHash } from 'node:crypto';
import type { Gate } from '../../../shared/agent/gate.ts';
import { durationMs, formatDuration } from '../../../shared/duration.ts';
import { oneLine } from '../../../shared/format.ts';
import { describeProblem, type Result } from '../../../shared/problem.ts';
import { describeStop } from '../../../shared/sandbox/walls.ts';
import { DEFAULT_GATE_TIMEOUT } from '../../../shared/triggers/limits.ts';
import type { Place } from '../interfaces/workplace.ts';
import { type GateResult, judgeGate, type Observation } from './verdict.ts';

export interface GateSurroundings {
  place: Pick<Place, 'runCommand'>;
  /** Through the child, with no model: the text of each block of the result. A tool's own error is a failure. */
  callTool: (tool: string, input: Record<string, unknown>, timeoutMs: number) => Promise<Result<string[]>>;
  signal?: AbortSignal;
}

type ToolGate = Extract<Gate, { tool: string }>;
type CommandGate = Extract<Gate, { command: string }>;

const MAX_DETAIL_LENGTH = 300;
/** cmd.exe exits with 1 for a command that it cannot find or parse, which would read as "no work" for ever. */
const UNKNOWN_TO_CMD = /' is not recognized as an internal or external command| was unexpected at this time\./;

/** `baseline` is the fingerprint that "changed" compares with. */
export async function runGate(gate: Gate, baseline: string | null, around: GateSurroundings): Promise<GateResult> {
  const timeoutMs = durationMs(gate.timeout ?? DEFAULT_GATE_TIMEOUT);
  const seen = await ('tool' in gate ? observeTool(gate, timeoutMs, around) : observeCommand(gate, timeoutMs, around));
  if ('verdict' in seen) return seen;
  const result = judgeGate(gate, seen, baseline);
  // It has not seen what it was meant to look at, so it cannot say that there is no work.
  return seen.stopped && result.verdict === 'quiet' ? failedGate(seen.stopped, seen.output) : result;
}

/** Whether a tool's result means no work, when the gate says nothing else. */
export function isEmptyResult(text: string): boolean {
  return /^(|null|\[\s*\]|\{\s*\})$/.test(text.trim());
}

async function observeTool(
  { tool, arguments: input }: ToolGate,
  timeoutMs: number,
  { callTool }: GateSurroundings,
): Promise<Observation | GateResult> {
  const result = await callTool(tool, input, timeoutMs);
  if (!result.ok) return failedGate(`The gate ${tool} failed: ${describeProblem(result.problem)}`);
  const output = result.value.join('\n');
  const hasWork = !result.value.every(isEmptyResult);
  const reason = hasWork ? 'The result is not empty' : 'The result is empty';
  return { output, isCut: false, hasWork, reason, fingerprint: fingerprintOf(output) };
}

async function observeCommand(
  { command, when }: CommandGate,
  timeoutMs: number,
  { place, signal }: GateSurroundings,
): Promise<Observation | GateResult> {
  const run = await place.runCommand(command, { timeoutMs, signal });
  const output = [run.stdout.trimEnd(), run.stderr.trimEnd()].filter(Boolean).join('\n');
  if (run.error !== null) return failedGate(`The gate's command could not start: ${run.error}`, output);
  const stopped = run.stops.map(describeStop).join(' ');
  if (stopped !== '' && run.code !== 0) return failedGate(stopped, output);
  if (run.timedOut) return failedGate(`The gate's command did not finish in ${formatDuration(timeoutMs)}`, output);
  if (run.aborted) return failedGate("The gate's command was cut short", output);

  const reason = `The gate's command ${run.signal === null ? `exited with ${String(run.code)}` : `died of ${run.signal}`}`;
  if (run.code !== 0 && (run.code !== 1 || UNKNOWN_TO_CMD.test(run.stderr))) {
    const said = oneLine(run.stderr, MAX_DETAIL_LENGTH);
    return failedGate(said === '' ? reason : `${reason}: ${said}`, output);
  }
  // Without stderr, where progress meters make every run differ.
  const fingerprint = fingerprintOf(`${String(run.code)} ${run.stdoutHash}`);
  return {
    output,
    isCut: run.truncated,
    hasWork: run.code === (when === 'fails' ? 1 : 0),
    reason,
    fingerprint,
    stopped,
  };
}

function fingerprintOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

export function failedGate(reason: string, output = ''): GateResult {
  return { verdict: 'failed', reason, output, fingerprint: null };
}
