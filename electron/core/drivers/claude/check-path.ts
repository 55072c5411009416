import { fail, type Failure } from '../../../../shared/problem.ts';
import { locateClaude, type LocateOptions } from './locate.ts';

/** A wrong path would hold every agent at its next start. */
export async function refuseClaudePath({ env, manualPath, spawner }: LocateOptions): Promise<Failure | null> {
  // It would be tried in place of the path.
  const { TICKWORK_CLAUDE, ...rest } = env;
  const claude = await locateClaude({ env: rest, manualPath, spawner });
  // An old release is mended by an update, and not by another path.
  if (claude.ok || claude.problem.code === 'claude-too-old') return null;
  const cause =
    claude.problem.code === 'claude-missing'
      ? `${String(manualPath)} is not a program that can be run.`
      : claude.problem.cause;
  return fail('bad-input', `claudePath: ${cause}`, 'Give the path that `which claude` prints. Nothing was changed.');
}
