import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { inUserCache } from './paths.js';
import { announce, runStep } from './run.js';

/** Tested beside the newest. The first is the oldest that Tickwork accepts. */
export const OLDER_RELEASES = ['2.1.340', '2.1.349'];

// Each system's binary is a package of its own, which needs no install script.
const PACKAGE = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;

/** Where `installRelease` puts that release's `claude`. */
export function releasePath(version) {
  const program = process.platform === 'win32' ? 'claude.exe' : 'claude';
  return path.join(inUserCache('claude', version), 'node_modules', PACKAGE, program);
}

export function installRelease(version) {
  if (existsSync(releasePath(version))) return;
  announce(`Fetching Claude Code ${version}`);
  // Moved into place when whole, so that a fetch that was cut short is not taken for a release.
  const folder = inUserCache('claude', version);
  const partial = `${folder}.partial`;
  for (const each of [folder, partial]) rmSync(each, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  const command = `npm install ${PACKAGE}@${version} --prefix . --ignore-scripts --no-audit --no-fund --loglevel=error`;
  runStep(command, [], { cwd: partial, shell: true });
  renameSync(partial, folder);
}
