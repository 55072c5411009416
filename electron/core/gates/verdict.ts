import { runInNewContext } from 'node:vm';
import type { Gate } from '../../../shared/agent/gate.ts';

/** What a gate's tool or command gave back. */
export interface Observation {
  output: string;
  /** There was more output than is kept. */
  isCut: boolean;
  fingerprint: string;
  /** By the plain rule: a result that is not empty, or the right exit code. */
  hasWork: boolean;
  reason: string;
  /** What the sandbox kept a command from doing although it succeeded, in words. */
  stopped?: string;
}

export interface GateResult {
  verdict: 'work' | 'quiet' | 'failed';
  reason: string;
  output: string;
  /** The next baseline for "changed", once this tick has been skipped or has succeeded. */
  fingerprint: string | null;
}

/** A pattern that backtracks on outside text would otherwise freeze every agent. */
const PATTERN_TIMEOUT_MS = 2000;

/** `pattern` and `changed` replace the plain rule. All of `when`, `pattern` and `changed` that are written must hold. */
export function judgeGate(gate: Gate, seen: Observation, baseline: string | null): GateResult {
  const { output, fingerprint } = seen;
  const conditions: { hasWork: boolean; reason: string }[] = [];
  if ('when' in gate && gate.when !== undefined) conditions.push(seen);

  if (gate.pattern !== undefined) {
    const hasWork = matches(gate.pattern, output);
    if (hasWork === null) {
      return { verdict: 'failed', reason: "The gate's pattern took too long; simplify it", output, fingerprint: null };
    }
    if (!hasWork && seen.isCut) {
      const reason = "The gate's output is too long to search for the pattern; shorten it, as with `| tail`";
      return { verdict: 'failed', reason, output, fingerprint: null };
    }
    conditions.push({ hasWork, reason: `The output ${hasWork ? 'matches' : 'does not match'} the pattern` });
  }
  if (gate.changed && baseline !== null) {
    const hasWork = fingerprint !== baseline;
    conditions.push({ hasWork, reason: `The output has ${hasWork ? '' : 'not '}changed` });
  }

  const { hasWork, reason } = conditions.find((each) => !each.hasWork) ?? conditions.at(-1) ?? seen;
  return { verdict: hasWork ? 'work' : 'quiet', reason, output, fingerprint };
}

/** As with grep, `^` and `$` stand for the ends of a line. Null after the time-out. */
function matches(pattern: string, text: string): boolean | null {
  const sandbox = { expression: new RegExp(pattern, 'm'), text };
  try {
    return runInNewContext('expression.test(text)', sandbox, { timeout: PATTERN_TIMEOUT_MS }) === true;
  } catch {
    return null;
  }
}
