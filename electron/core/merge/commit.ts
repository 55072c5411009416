import type { Checkout } from './checkout.ts';

interface Draft {
  tree: string;
  parents: string[];
  message: string;
}

const OWN_IDENTITY = {
  GIT_AUTHOR_NAME: 'Tickwork',
  GIT_AUTHOR_EMAIL: 'tickwork@localhost',
  GIT_COMMITTER_NAME: 'Tickwork',
  GIT_COMMITTER_EMAIL: 'tickwork@localhost',
};

/** Later than any parent, as git expects when it looks for a common ancestor. */
const TRIAL_DATE = '2090-01-01T00:00:00Z';

/** As the user would make it in that checkout: in their name where git knows it, and signed if they sign. No branch moves. */
export async function makeCommit(checkout: Checkout, draft: Draft): Promise<string> {
  const [committer, signs] = await Promise.all([
    withIdentity(checkout),
    checkout.ask(['config', '--type=bool', 'commit.gpgSign']),
  ]);
  if (signs !== 'true') return committer.run(commitArgs(draft), { input: draft.message });
  const remedy = 'Your settings ask for signed commits. Unlock your key, then try again.';
  return committer.run([...commitArgs(draft), '--gpg-sign'], { input: draft.message, remedy });
}

/** Only to try a merge with. The same files give the same commit, so looking again adds nothing to the repository. */
export function makeTrialCommit(checkout: Checkout, draft: Omit<Draft, 'message'>): Promise<string> {
  return checkout
    .withVariables({ ...OWN_IDENTITY, GIT_AUTHOR_DATE: TRIAL_DATE, GIT_COMMITTER_DATE: TRIAL_DATE })
    .run(commitArgs(draft), { input: 'Trial' });
}

/** Git wants a name and an address even to begin a merge. */
export async function withIdentity(checkout: Checkout): Promise<Checkout> {
  const identity = await checkout.ask(['var', 'GIT_COMMITTER_IDENT']);
  return identity === null ? checkout.withVariables(OWN_IDENTITY) : checkout;
}

function commitArgs({ tree, parents }: Omit<Draft, 'message'>): string[] {
  return ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])];
}
