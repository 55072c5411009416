import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git, type GitOptions, type GitSurroundings } from '../git/git.ts';
import { Refusal } from './refusal.ts';

interface RunOptions extends GitOptions {
  remedy?: string;
}

/** Runs git in one folder. */
export class Checkout {
  readonly path: string;
  readonly #around: GitSurroundings;

  constructor(path: string, around: GitSurroundings) {
    this.path = path;
    // A mere look must not rewrite an index, and nobody is there to type a password.
    this.#around = { ...around, env: { ...around.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' } };
  }

  /** What it printed, without the last line's end. */
  async run(args: string[], { remedy = 'Mend that, then try again.', ...options }: RunOptions = {}): Promise<string> {
    const result = await git(this.path, args, this.#around, options);
    if (!result.ok) throw new Refusal('merge', result.problem.cause, remedy);
    return result.value.replace(/\n$/, '');
  }

  /** For a command that is given `-z`. */
  async list(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).split('\0').filter(Boolean);
  }

  /** For a question that git answers with "no" by failing. */
  async ask(args: string[]): Promise<string | null> {
    const result = await git(this.path, args, this.#around);
    return result.ok ? result.value.trim() : null;
  }

  /** Puts these files into the index as they are. Unlike `git add`, it enters no submodule. */
  async stage(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const input = paths.map((path) => `${path}\0`).join('');
    await this.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
  }

  async refreshIndex(): Promise<void> {
    await this.run(['update-index', '-q', '--ignore-submodules', '--refresh']);
  }

  inside(path: string): Checkout {
    return new Checkout(join(this.path, path), this.#around);
  }

  withVariables(variables: Record<string, string>): Checkout {
    return new Checkout(this.path, { ...this.#around, env: { ...this.#around.env, ...variables } });
  }

  /** The same files with an index that is thrown away: a copy of the one in `gitFolder`, or an empty one. */
  async withScratchIndex<Value>(gitFolder: string | null, use: (scratch: Checkout) => Promise<Value>): Promise<Value> {
    const folder = mkdtempSync(join(tmpdir(), 'tickwork-merge-'));
    const index = join(folder, 'index');
    try {
      if (gitFolder !== null && existsSync(join(gitFolder, 'index'))) {
        // By the index's own time, git knows which files may have changed in the moment that it was written.
        cpSync(join(gitFolder, 'index'), index, { preserveTimestamps: true });
      }
      return await use(this.withVariables({ GIT_INDEX_FILE: index }));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
