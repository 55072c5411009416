import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** False in what npm installs from a tarball or from git, which has the bundles and no sources. */
export const IS_CHECKOUT = existsSync(inRoot('vite.config.ts'));

export function inRoot(...segments) {
  return path.join(ROOT, ...segments);
}

/** For what is too large to fetch once per checkout. */
export function inUserCache(...segments) {
  return path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'tickwork', ...segments);
}
