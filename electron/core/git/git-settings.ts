import { oneLine } from '../../../shared/format.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { MAX_DETAIL_LENGTH } from './complaint.ts';

interface Setting {
  scope: string;
  key: string;
  value: string;
}

/** It follows includes, and gives what they hold the scope of the file that includes them. */
export const LIST_SETTINGS = ['config', '--list', '--show-scope', '-z'];

const REPOSITORY_SCOPES = ['local', 'worktree'];

/** The settings by which a checkout, a status, a merge, a signature or a fetch could run a program, each with a value that runs none. */
const PROGRAM_SETTINGS: [key: RegExp, harmless: string][] = [
  [/^filter\..*\.(clean|smudge|process|required)$/s, ''],
  [/^hook\..*\.event$/s, ''],
  [/^credential\.(.*\.)?helper$/s, ''],
  [/^(core\.askpass|core\.alternaterefscommand|gc\.recentobjectshook)$/, ''],
  [/^core\.sshcommand$/, 'ssh'],
  // An empty one would succeed, and so drop one side's changes.
  [/^merge\..*\.driver$/s, 'exit 1'],
  [/^branch\..*\.mergeoptions$/s, ''],
  [/^gpg\.(openpgp\.)?program$/, 'gpg'],
  [/^gpg\.x509\.program$/, 'gpgsm'],
  [/^gpg\.ssh\.program$/, 'ssh-keygen'],
  [/^gpg\.ssh\.defaultkeycommand$/, 'ssh-add -L'],
  // The user's own git-lfs filter reads these.
  [/^lfs\.(customtransfer\..*\.(path|args)|extension\..*\.(clean|smudge)|(.*\.)?standalonetransferagent)$/is, ''],
];

/** Values for `-c` that undo the repository's programs and leave the user's own, given what `LIST_SETTINGS` printed. */
export function disarmingSettings(listing: string): Result<string[]> {
  const programs = parseSettings(listing).filter(({ key }) => harmlessValue(key) !== undefined);
  const keys = new Set(programs.filter(({ scope }) => REPOSITORY_SCOPES.includes(scope)).map(({ key }) => key));
  if (keys.size === 0) return ok([]);
  // `-c` ends a key at its first `=`, and bytes that are no UTF-8 would not reach git as they were.
  const unreachable = [...keys].find((key) => /[=\uFFFD]/.test(key));
  if (unreachable !== undefined) {
    const cause = `The repository's setting ${oneLine(unreachable, MAX_DETAIL_LENGTH)} cannot be turned off.`;
    return fail('worktree', cause, 'Remove it with `git config --edit`.');
  }
  const usersOwn = programs.filter(({ scope }) => !REPOSITORY_SCOPES.includes(scope));
  return ok([
    ...[...keys].map((key) => `${key}=${harmlessValue(key) ?? ''}`),
    // All of them, since one empty credential helper clears the others too.
    ...usersOwn.map(({ key, value }) => `${key}=${value}`),
  ]);
}

function harmlessValue(key: string): string | undefined {
  return PROGRAM_SETTINGS.find(([pattern]) => pattern.test(key))?.[1];
}

/** A key with no value is a true one. */
function parseSettings(listing: string): Setting[] {
  const entries = listing.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g);
  return [...entries].map(([, scope = '', key = '', value = 'true']) => ({ scope, key, value }));
}
