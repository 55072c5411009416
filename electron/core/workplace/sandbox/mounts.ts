import { readdirSync, readFileSync } from 'node:fs';

/** Whether a running sandbox, whoever started it, has something mounted at one of these paths. */
export function isAnyMounted(paths: string[]): boolean {
  if (process.platform !== 'linux') return false;
  const escape = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const fields = paths.map((path) => ` ${path.replace(/[ \t\n\\]/g, escape)} `);
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(mountsOf)
    .some((mounts) => fields.some((field) => mounts.includes(field)));
}

function mountsOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/mountinfo`, 'utf8');
  } catch {
    // It has just ended.
    return '';
  }
}
