import { lstatSync, type Stats } from 'node:fs';

/**
 * On Linux a sandbox can only forbid the making of a file by putting something in its place. So while a command runs,
 * each of these that the agent's folder lacks is there as an empty file.
 */
export const PLACEHOLDER_NAMES = `.bash_profile .bashrc .claude .gitconfig .gitmodules .idea .mcp.json .profile
  .ripgreprc .vscode .zprofile .zshrc`.split(/\s+/);

export function isPlaceholder(path: string): boolean {
  try {
    return looksLikePlaceholder(lstatSync(path));
  } catch {
    return false;
  }
}

/** Bubblewrap makes them read-only, which tells them from an empty file of the user's. */
export function looksLikePlaceholder(stats: Stats): boolean {
  return stats.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0;
}
