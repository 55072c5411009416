import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { git, type GitSurroundings } from '../../git/git.ts';
import type { Repository } from '../sandbox/repository.ts';

interface Plan {
  real: Repository;
  /** The top of the copy. */
  top: string;
  head: string | null;
  /** From the top: the agent's folder, and the links to what is beside it. */
  folder: string;
  borrowed: string[];
  /** From the agent's folder: the files that name the copy in place of the real one, which is no change to show. */
  moved: string[];
}

const SHA_256_LENGTH = 64;
/** So many paths fit on any command line. */
const MAX_NAMED = 100;

/** A repository of the copy's own, at the tick's commit. It reads the real one's objects, and has no remote or hook. */
export async function makeScratchRepository(
  { real, top, head, folder, borrowed, moved }: Plan,
  around: GitSurroundings,
): Promise<void> {
  const inCopy = async (args: string[], input?: string): Promise<string> => {
    const done = await git(top, args, around, { input });
    if (!done.ok) throw new Error(done.problem.cause);
    return done.value;
  };
  const ofReal = async (args: string[]): Promise<string> => {
    const done = await git(real.top, args, around);
    return done.ok ? done.value : '';
  };
  const textOf = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
  const write = (name: string, text: string): Promise<void> => writeFile(join(top, '.git', name), text);

  await inCopy([
    'init',
    '--quiet',
    '--template=',
    ...(head?.length === SHA_256_LENGTH ? ['--object-format=sha256'] : []),
  ]);
  await mkdir(join(top, '.git', 'info'), { recursive: true });
  await write('objects/info/alternates', `${join(real.commonFolder, 'objects')}\n`);
  const excluded = borrowed.map((path) => `\n/${path.replaceAll(sep, '/').replace(/[*?[\\ ]/g, '\\$&')}`);
  await write('info/exclude', `${await textOf(join(real.commonFolder, 'info', 'exclude'))}${excluded.join('')}\n`);
  const shallow = await textOf(join(real.commonFolder, 'shallow'));
  if (shallow !== '') await write('shallow', shallow);
  for (const line of (await ofReal(['config', '--get-regexp', String.raw`^user\.(name|email)$`])).split('\n')) {
    const [, key, value] = /^(\S+) (.+)/.exec(line) ?? [];
    if (key && value) await inCopy(['config', '--', key, value]);
  }
  if (head === null || (await ofReal(['rev-parse', '--verify', '--quiet', `${head}^{commit}`])) === '') return;

  await write('packed-refs', await ofReal(['for-each-ref', '--format=%(objectname) %(refname)']));
  const branch = (await ofReal(['symbolic-ref', '--quiet', 'HEAD'])).trim();
  await write('HEAD', branch === '' ? `${head}\n` : `ref: ${branch}\n`);
  await inCopy(['update-ref', 'HEAD', head]);
  await inCopy(['read-tree', head]);
  const fromTop = moved.map((path) => join(folder, path).replaceAll(sep, '/'));
  if (fromTop.length > 0) {
    const named = fromTop.slice(0, MAX_NAMED).map((path) => `:(literal)${path}`);
    await inCopy(
      ['update-index', '--assume-unchanged', '-z', '--stdin'],
      await inCopy(['ls-files', '-z', '--', ...named]),
    );
  }
  if (folder === '') return;
  const outside = await inCopy(['ls-files', '-z', '--', `:(exclude,literal)${folder.replaceAll(sep, '/')}`]);
  await inCopy(['update-index', '--skip-worktree', '-z', '--stdin'], outside);
}
