/** An expected failure. Bugs throw; everything a user can cause or mend is one of these. */
export interface Problem {
  code: string;
  /** What is wrong and where, as a sentence. */
  cause: string;
  /** What to do about it, as a sentence. */
  remedy: string;
}

export interface Failure {
  ok: false;
  problem: Problem;
}

export type Result<Value> = { ok: true; value: Value } | Failure;

export function ok<Value>(value: Value): Result<Value> {
  return { ok: true, value };
}

export function fail(code: string, cause: string, remedy: string): Failure {
  return { ok: false, problem: { code, cause, remedy } };
}

export function describeProblem({ cause, remedy }: Pick<Problem, 'cause' | 'remedy'>): string {
  return `${cause} ${remedy}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
