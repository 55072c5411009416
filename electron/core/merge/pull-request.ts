import { MINUTE_MS } from '../../../shared/duration.ts';
import { complaintOf } from '../git/complaint.ts';
import type { GitSurroundings } from '../git/git.ts';
import { findProgram } from '../process/find-program.ts';
import { nameIn } from '../files/env-file.ts';
import { contains } from './plan.ts';
import { Refusal } from './refusal.ts';
import type { Side, Sides } from './sides.ts';
import { summarize } from './summary.ts';
import { gatherWork, keepWork, sealWork } from './work.ts';

export interface PullRequestOrder {
  agentName: string;
  /** Where `gh` runs. In a checkout it would run git, with the programs that the repository's settings name. */
  neutralFolder: string;
}

const GH_TIMEOUT_MS = 2 * MINUTE_MS;

export async function canOpenPullRequest(user: Side, { env }: GitSurroundings): Promise<boolean> {
  return findGh(env) !== null && (await findRemote(user)) !== null;
}

/** Gives its address. */
export async function openPullRequest(sides: Sides, order: PullRequestOrder, around: GitSurroundings): Promise<string> {
  const { user, agent } = sides;
  const [file, remote] = [findGh(around.env), await findRemote(user)];
  if (file === null) throw new Refusal('no-gh', 'A pull request needs `gh`.', 'Install it, and run `gh auth login`.');
  if (remote === null)
    throw new Refusal('no-remote', 'The repository has no remote.', 'Add one with `git remote add`.');
  const work = await gatherWork(sides);
  if (work.unresolved.length > 0) {
    const cause = `The worktree has conflicts in ${work.unresolved.join(', ')}.`;
    throw new Refusal('conflict', cause, 'Ask the agent to resolve them.');
  }
  if (await contains(user, user.tip, work.trial)) {
    throw new Refusal(
      'no-work',
      `${user.branch} has all the work of ${agent.branch}.`,
      'Try again once there is more.',
    );
  }

  const gh = async (...args: string[]): Promise<string> => {
    const command = { file, args: ['pr', ...args, `--repo=${remote.url}`, `--head=${agent.branch}`] };
    const run = await around.spawner.run({
      ...command,
      cwd: order.neutralFolder,
      env: around.env,
      timeoutMs: GH_TIMEOUT_MS,
    });
    if (run.code === 0) return /^https?:\/\/\S+$/m.exec(run.stdout)?.[0] ?? '';
    const remedy = `Check \`gh auth status\`, and that ${user.branch} is pushed.`;
    throw new Refusal('pull-request', `\`gh\` failed: ${complaintOf(run)}`, remedy);
  };
  // First, so that nothing is committed or pushed where `gh` is not signed in.
  const open = await gh(
    'list',
    '--state=open',
    '--json=url,isCrossRepository',
    '--jq=.[] | select(.isCrossRepository | not) | .url',
  );
  const { title, body } = await summarize(sides, work, order.agentName);
  const { tip } = await keepWork(agent, work, await sealWork(agent, work, order.agentName));
  const options = ['--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  await user.checkout.run(['push', ...options, '--', remote.name, `${tip}:refs/heads/${agent.branch}`], {
    remedy: `Check that you may push to ${remote.name}. If an old ${agent.branch} is there, delete it.`,
  });
  return open || gh('create', `--base=${user.branch}`, `--title=${title}`, `--body=${body}`);
}

function findGh(env: Record<string, string>): string | null {
  return findProgram('gh', env[nameIn(env, 'PATH')] ?? '');
}

/** That of the user's branch, or else `origin`. */
async function findRemote({ checkout, branch }: Side): Promise<{ name: string; url: string } | null> {
  const name = (await checkout.ask(['config', `branch.${branch}.remote`])) ?? 'origin';
  const url = await checkout.ask(['config', `remote.${name}.url`]);
  return url === null ? null : { name, url };
}
