import { fail, type Failure, type Problem } from '../../../../shared/problem.ts';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import { realPath } from '../../files/real-path.ts';
import { linkPastWalls } from '../../files/wall-at.ts';

const WITHOUT_ONE = 'Or run this agent without a sandbox: --no-sandbox, or "sandbox": false in its file.';

/** Holds an agent that could run a command unasked, given why this machine has no sandbox. */
export function withoutSandbox({ code, cause, remedy }: Problem): Failure {
  const problem = {
    code,
    cause: `It can run commands unasked. ${cause}`,
    remedy: `${remedy} ${WITHOUT_ONE}`,
    offer: 'no-sandbox',
  };
  return { ok: false, problem };
}

export function linkRefusal(walls: Walls): Failure | null {
  const link = linkPastWalls(walls, walls.folder);
  if (link === null) return null;
  const cause = `${link} is a link to ${realPath(link)}, which its sandbox hides and the model would be sent.`;
  return fail('sandbox-link', cause, 'Remove the link. If you made it, add its target to sandbox.read.');
}
