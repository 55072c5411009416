import { fail, type Failure, messageOf, ok, type Problem, type Result } from '../../../shared/problem.ts';

/** Any of the dozens of steps of a snapshot or an undo can fail, and each ends the whole. `attempt` makes it a value. */
export class Trouble extends Error {
  readonly problem: Problem;

  constructor(code: string, cause: string, remedy: string) {
    super(cause);
    this.problem = { code, cause, remedy };
  }
}

export async function attempt<Value>(work: () => Promise<Value>): Promise<Result<Value>> {
  try {
    return ok(await work());
  } catch (error) {
    return failureOf(error);
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof Trouble) return { ok: false, problem: error.problem };
  return fail('snapshot', `${messageOf(error)}.`, 'Check that the disk has room, and that the folder is yours.');
}
