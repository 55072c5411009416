import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from './checkout.ts';
import { Refusal } from './refusal.ts';
import type { Side } from './sides.ts';

/** Fails where `moveCheckout` would, and changes nothing. */
export async function rehearseMove(side: Side, commit: string, settled: string[]): Promise<void> {
  const { checkout, gitFolder, branch, tip } = side;
  const lock = join(gitFolder, 'index.lock');
  if (existsSync(lock)) {
    throw new Refusal('merge', `Another git is at work in ${checkout.path}.`, `Try again. If none is, delete ${lock}.`);
  }
  await checkout.withScratchIndex(gitFolder, (scratch) => moveFiles(scratch, ['--dry-run', tip, commit], settled));
  // Signing may have waited long for a passphrase.
  if ((await checkout.ask(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'])) !== `${tip}\nrefs/heads/${branch}`) {
    throw new Refusal('merge', `${checkout.path} has moved to another commit or branch meanwhile.`, 'Try again.');
  }
}

/** Other edits stay, staged or not. The branch moves last, so that doing it again finishes one that was cut off. */
export async function moveCheckout(side: Side, commit: string, settled: string[]): Promise<void> {
  await moveFiles(side.checkout, [side.tip, commit], settled);
  await moveBranch(side, commit);
}

/** Only from where it was seen, so that no commit made meanwhile is lost. */
export async function moveBranch({ checkout, branch, tip }: Side, commit: string): Promise<void> {
  await checkout.run(['update-ref', '-m', 'tickwork merge', `refs/heads/${branch}`, commit, tip]);
}

async function moveFiles(checkout: Checkout, args: string[], settled: string[]): Promise<void> {
  await checkout.stage(settled);
  await checkout.refreshIndex();
  await checkout.run(['read-tree', '-m', '-u', ...args]);
}
