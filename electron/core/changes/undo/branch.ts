import { join } from 'node:path';
import { git, type GitSurroundings } from '../../git/git.ts';
import type { Move } from '../diff/difference.ts';
import { type Path, pathOf, shownPath } from '../paths.ts';
import { Trouble } from '../trouble.ts';

/** The agent's own branch in its worktree, and the files that are to be committed there as they now are. */
export interface BranchWork {
  name: string;
  paths: Path[];
}

interface Place {
  folder: string;
  around: GitSurroundings;
}

/** Windows takes 32,000 characters of arguments. */
const PATHS_PER_RUN = 100;
const IDENTITY = {
  GIT_AUTHOR_NAME: 'Tickwork',
  GIT_AUTHOR_EMAIL: 'tickwork@localhost',
  GIT_COMMITTER_NAME: 'Tickwork',
  GIT_COMMITTER_EMAIL: 'tickwork@localhost',
};

/** Null where the agent has left its branch, since any other may be the user's. */
export async function planBranchWork(
  place: Place,
  name: string,
  since: string | null,
  paths: Path[],
): Promise<BranchWork | null> {
  if (since === null || !(await isOn(place, name))) return null;
  const listed = await git(
    place.folder,
    ['diff-tree', '-r', '-z', '--name-only', '--relative', since, 'HEAD'],
    place.around,
  );
  const committed = new Set(listed.ok ? listed.value.split('\0').map(pathOf) : []);
  return { name, paths: paths.filter((path) => committed.has(path)) };
}

/** By a new commit, so that no history is lost. Nothing else that is staged or changed goes into it. */
export async function bringBranchAlong(
  place: Place,
  { name, paths }: BranchWork,
  { moves, subject, scratch }: { moves: Move[]; subject: string; scratch: string },
): Promise<void> {
  if (!(await isOn(place, name))) return;
  const env = { ...place.around.env, ...IDENTITY, GIT_INDEX_FILE: join(scratch, 'index') };
  const aside = { folder: place.folder, around: { ...place.around, env } };
  const wanted = new Set(paths);
  const due = moves.filter(({ path }) => wanted.has(path));
  if (due.length > 0) {
    const head = await must(place, ['rev-parse', 'HEAD']);
    await must(aside, ['read-tree', head]);
    await forEach(
      aside,
      ['update-index', '--force-remove'],
      due.filter((move) => move.new === null),
    );
    await forEach(
      aside,
      ['update-index', '--add', '--replace'],
      due.filter((move) => move.new !== null),
    );
    const tree = await must(aside, ['write-tree']);
    if (tree !== (await must(place, ['rev-parse', `${head}^{tree}`]))) {
      const commit = await must(aside, ['commit-tree', '--no-gpg-sign', '-p', head, '-m', subject, tree]);
      await must(aside, ['update-ref', '-m', subject, `refs/heads/${name}`, commit, head]);
    }
  }
  await forEach(place, ['--literal-pathspecs', 'reset', '--quiet'], moves);
}

async function isOn({ folder, around }: Place, name: string): Promise<boolean> {
  const branch = await git(folder, ['symbolic-ref', '--quiet', 'HEAD'], around);
  return branch.ok && branch.value.trim() === `refs/heads/${name}`;
}

async function forEach(place: Place, command: string[], moves: Move[]): Promise<void> {
  for (let at = 0; at < moves.length; at += PATHS_PER_RUN) {
    await must(place, [...command, '--', ...moves.slice(at, at + PATHS_PER_RUN).map(({ path }) => shownPath(path))]);
  }
}

async function must({ folder, around }: Place, args: string[]): Promise<string> {
  const result = await git(folder, args, around);
  if (!result.ok) throw new Trouble('undo', result.problem.cause, `Commit the files in ${folder} yourself.`);
  return result.value.trim();
}
