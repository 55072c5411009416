import { lstatSync } from 'node:fs';
import { looksLikePlaceholder } from '../../../shared/sandbox/placeholder.ts';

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
