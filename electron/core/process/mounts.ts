import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Whether a running sandbox, whoever started it, has something mounted at one of these paths. */
export function isAnyMounted(paths: string[]): boolean {
  if (process.platform !== 'linux') return false;
  const escape = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const fields = paths.map((path) => ` ${path.replace(/[ \t\n\\]/g, escape)} `);
  const own = readlinkSync('/proc/self/ns/mnt');
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => mountsOf(pid, own))
    .some((mounts) => fields.some((field) => mounts.includes(field)));
}

function mountsOf(pid: string, ownNamespace: string): string {
  try {
    // This is asked after every command, and most processes are in no sandbox.
    if (readlinkSync(`/proc/${pid}/ns/mnt`) === ownNamespace) return '';
    return readFileSync(`/proc/${pid}/mountinfo`, 'utf8');
  } catch {
    // It has just ended, or is another user's.
    return '';
  }
}
