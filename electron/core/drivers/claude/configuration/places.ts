import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { readTextFile } from '../../../files/read-text-file.ts';
import { realPath } from '../../../files/real-path.ts';

/** A folder from whose `.claude/` Claude Code takes something. */
export interface ConfigurationFolder {
  path: string;
  /** What the names of its files start with: nothing, `../`, or the whole path of another checkout. */
  prefix: string;
  /** The folders in its `.claude/` that count. */
  kinds: string[];
  /** Whether its `settings.local.json` counts. */
  isRepositoryRoot: boolean;
}

const INHERITED_KINDS = ['agents', 'commands', 'skills'];

/**
 * Claude Code also takes skills, commands and subagents from each folder above, up to the repository's root, and the
 * local settings from that root. A worktree takes those settings, and the kinds that it lacks, from the main checkout.
 */
export function placesAround(workplace: string): ConfigurationFolder[] {
  const home = realPath(homedir());
  const above: ConfigurationFolder[] = [];
  let top = realPath(workplace);
  // The home folder's `.claude/` is the user's own.
  while (!existsSync(join(top, '.git')) && ![top, home].includes(dirname(top)) && top !== home) {
    top = dirname(top);
    const isRepositoryRoot = existsSync(join(top, '.git'));
    above.push({ path: top, prefix: '../'.repeat(above.length + 1), kinds: INHERITED_KINDS, isRepositoryRoot });
  }
  const main = mainCheckoutOf(top);
  if (main === null || main === home) return above;
  const kinds = INHERITED_KINDS.filter((kind) => !existsSync(join(top, '.claude', kind)));
  return [...above, { path: main, prefix: `${main.replaceAll(sep, '/')}/`, kinds, isRepositoryRoot: true }];
}

/** The name of a file from its `.claude/` on, which is the same in every checkout. */
export function withoutPlace(file: string): string {
  return /(?:^|\/)(\.claude\/(?!worktrees\/).*)$/s.exec(file)?.[1] ?? file;
}

function mainCheckoutOf(root: string): string | null {
  const link = readTextFile(join(root, '.git'));
  const named = link.ok ? /^gitdir: (.+)/.exec(link.value ?? '')?.[1] : undefined;
  if (named === undefined) return null;
  const gitFolder = resolve(root, named);
  // A submodule has none.
  const common = readTextFile(join(gitFolder, 'commondir'));
  return common.ok && common.value !== null ? dirname(realPath(resolve(gitFolder, common.value.trim()))) : null;
}
