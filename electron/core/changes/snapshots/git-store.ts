import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { MINUTE_MS } from '../../../../shared/duration.ts';
import { oneLine } from '../../../../shared/format.ts';
import type { Spawner } from '../../process/spawner.ts';
import { describeExit } from '../../process/track.ts';
import { Trouble } from '../trouble.ts';

export interface GitOptions {
  input?: Buffer | string;
  /** For a command that looks at the agent's files. */
  folder?: string;
  indexFile?: string;
  /** For a command whose exit code is its answer. */
  highestCode?: number;
}

interface Needs {
  path: string;
  standby: Spawner['standby'];
  /** Only the way to git is taken from it. */
  environment: () => Promise<Record<string, string>>;
}

const TIMEOUT_MS = 5 * MINUTE_MS;
const USER_ONLY = 0o700;
const MAX_COMPLAINT_LENGTH = 300;
const IS_WINDOWS = process.platform === 'win32';

const SETTINGS = `[core]
repositoryformatversion = 0
filemode = ${String(!IS_WINDOWS)}
symlinks = true
longpaths = true
protectNTFS = ${String(IS_WINDOWS)}
# Where two spellings are one file, taking the second for a new file would have an undo delete it.
ignorecase = ${String(IS_WINDOWS || process.platform === 'darwin')}
[index]
version = 4
[splitIndex]
sharedIndexExpire = 1.minute.ago
[pack]
threads = 1
windowMemory = 64m
[repack]
writeBitmaps = false
`;

/** A snapshot then rewrites only the entries that changed. A second split index would delete the first one's base. */
const SPLIT_INDEX = ['-c', 'core.splitIndex=true'];

/** It outranks the folder's `.gitattributes`, which would rewrite line ends and hide diffs. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff !merge\n';

/** A git repository of Tickwork's own, outside the agent's folder. Git reads no other's settings for it, nor the user's. */
export class GitStore {
  readonly path: string;
  readonly #needs: Needs;
  #isOpen = false;

  constructor(needs: Needs) {
    this.path = needs.path;
    this.#needs = needs;
  }

  /** True if it had to be made, so that nothing known of it still holds. */
  open(): boolean {
    const isNew = !existsSync(join(this.path, 'objects'));
    if (this.#isOpen && !isNew) return false;
    for (const name of ['objects', 'refs', 'info'])
      mkdirSync(join(this.path, name), { recursive: true, mode: USER_ONLY });
    writeFileSync(join(this.path, 'HEAD'), 'ref: refs/heads/unused\n');
    writeFileSync(join(this.path, 'config'), SETTINGS);
    writeFileSync(join(this.path, 'info', 'attributes'), ATTRIBUTES);
    // Left by a git that was killed. Nobody else uses this store.
    rmSync(join(this.path, 'index.lock'), { force: true });
    rmSync(join(this.path, 'scratch'), { recursive: true, force: true });
    this.#isOpen = true;
    return isNew;
  }

  async run(args: string[], { input, folder, indexFile, highestCode = 0 }: GitOptions = {}): Promise<GitOutput> {
    const command = {
      file: 'git',
      args: [
        ...(indexFile === undefined ? SPLIT_INDEX : []),
        ...(folder === undefined ? ['--bare'] : ['-C', folder, '--work-tree=.']),
        ...args,
      ],
      cwd: this.path,
      env: {
        ...wayToGit(await this.#needs.environment()),
        GIT_DIR: this.path,
        GIT_INDEX_FILE: indexFile ?? join(this.path, 'index'),
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: '/dev/null',
        GIT_ATTR_NOSYSTEM: '1',
      },
      input,
      timeoutMs: TIMEOUT_MS,
    };
    const { stdout: output, stderr: complaint, ...exit } = await this.#needs.standby.run(command);
    if (exit.code !== null && exit.code <= highestCode) return { output, code: exit.code };
    // macOS has a stand-in for git until its developer tools are installed.
    if (exit.error?.includes('ENOENT') || complaint.includes('xcode-select')) {
      throw new Trouble('no-git', 'Git is not installed.', 'Install git, or turn "snapshots" off.');
    }
    const detail = oneLine(complaint.trim() || describeExit(exit), MAX_COMPLAINT_LENGTH);
    throw new Trouble('snapshot', `\`git ${args[0] ?? ''}\` failed: ${detail}`, 'Check that the disk has room.');
  }

  /** Of a command that ends each field with a NUL, with one character for each byte. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).output.toString('latin1').split('\0').slice(0, -1);
  }

  async line(args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).output.toString().trim();
  }

  /** Lends an empty folder. */
  async withScratch<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
    const folder = join(this.path, 'scratch', crypto.randomUUID());
    mkdirSync(folder, { recursive: true });
    try {
      return await work(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

interface GitOutput {
  output: Buffer;
  code: number;
}

export function asFields(fields: string[]): Buffer {
  return Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');
}

function wayToGit(env: Record<string, string>): Record<string, string> {
  const kept = Object.entries(env).filter(([name]) => /^(path|pathext|systemroot|developer_dir)$/i.test(name));
  const absolute = (list: string): string => list.split(delimiter).filter(isAbsolute).join(delimiter);
  return Object.fromEntries(kept.map(([name, value]) => [name, /^path$/i.test(name) ? absolute(value) : value]));
}
