import { readdirSync } from 'node:fs';
import type { Move } from '../diff/difference.ts';
import { childOf, foldersAbove, onDisk, type Path, shownPath } from '../paths.ts';
import { Disk, isFolder } from '../snapshots/disk.ts';

/** The moves that would destroy something of which there is no copy, or write through a link, and why. */
export function findObstacles(folder: string, moves: Move[]): Map<Path, string> {
  const disk = new Disk(folder);
  const leaving = new Set(moves.filter((move) => move.new === null).map(({ path }) => path));
  const isVacated = (path: Path): boolean => {
    if (!isFolder(disk.look(path))) return disk.look(path) === null || leaving.has(path);
    return readdirSync(onDisk(folder, path), 'latin1').every((name) => isVacated(childOf(path, name)));
  };

  const obstacles = new Map<Path, string>();
  for (const { path } of moves.filter((move) => move.old === null)) {
    const blocker = foldersAbove(path).find((above) => !isFolder(disk.look(above)) && !isVacated(above));
    if (blocker !== undefined) obstacles.set(path, `belongs in ${shownPath(blocker)}, which is now a link or a file`);
    else if (!isVacated(path)) obstacles.set(path, 'is now something else, which would be lost');
  }
  return obstacles;
}
