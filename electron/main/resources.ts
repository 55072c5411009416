import path from 'node:path';

/** Two folders up from both the source and the bundle. A package has them beside its asar, for the desktop to read. */
const RESOURCES = path.join(
  path.resolve(import.meta.dirname, '../..').replace(/\.asar$/, '.asar.unpacked'),
  'resources',
);

export function resourcePath(name: string): string {
  return path.join(RESOURCES, name);
}
