import { execFileSync } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import which from 'which';

/** Git reads no configuration of this computer's under it. */
export const GIT_ENV = {
  PATH: [dirname(which.sync('git')), '/usr/bin', '/bin'].join(delimiter),
  // Git knows this name on Windows too.
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export function git(cwd: string, ...args: string[]) {
  return execFileSync('git', args, { cwd, env: GIT_ENV, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commitAll(cwd: string) {
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--allow-empty', '--message', 'Work');
}
