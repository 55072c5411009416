/**
 * A path in the agent's folder, with `/` between its parts and one character for each byte,
 * so that a name in any encoding reaches git and the disk unharmed.
 */
export type Path = string;

export function pathOf(text: string): Path {
  return Buffer.from(text).toString('latin1');
}

export function shownPath(path: Path): string {
  return Buffer.from(path, 'latin1').toString();
}

export function onDisk(folder: string, path: Path): Buffer {
  return Buffer.from(`${pathOf(folder)}/${path}`, 'latin1');
}

/** Empty at the top. */
export function parentOf(path: Path): Path {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: Path): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(parent: Path, name: string): Path {
  return parent === '' ? name : `${parent}/${name}`;
}

/** The outermost first. */
export function foldersAbove(path: Path): Path[] {
  const parent = parentOf(path);
  return parent === '' ? [] : [...foldersAbove(parent), parent];
}

export function isAtOrUnder(path: Path, places: { has: (path: Path) => boolean }): boolean {
  return places.has(path) || foldersAbove(path).some((folder) => places.has(folder));
}
