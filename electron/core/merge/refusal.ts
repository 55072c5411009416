import { fail, ok, type Result } from '../../../shared/problem.ts';

/** Carries an expected failure out of a long row of git commands, up to `attempt`. */
export class Refusal extends Error {
  readonly code: string;
  readonly remedy: string;

  constructor(code: string, cause: string, remedy: string) {
    super(cause);
    this.code = code;
    this.remedy = remedy;
  }
}

export async function attempt<Value>(work: () => Promise<Value>): Promise<Result<Value>> {
  try {
    return ok(await work());
  } catch (error) {
    if (error instanceof Refusal) return fail(error.code, error.message, error.remedy);
    if (error instanceof Error && 'syscall' in error)
      return fail('merge', `${error.message}.`, 'Mend that, then try again.');
    throw error;
  }
}
