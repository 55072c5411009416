import type { Walls } from '../../../shared/sandbox/walls.ts';
import { foldPath, isInside } from './real-path.ts';

/** The hidden path that keeps this real path from being read. The deepest entry decides, as it does for a command. */
export function hiddenBy({ hidden, readable, writable }: Walls, real: string): string | null {
  const opened = [...readable, ...writable].filter((path) => isInside(path, real));
  const isReopened = (path: string): boolean => opened.some((open) => isInside(path, open));
  return hidden.find((path) => isInside(foldPath(path), foldPath(real)) && !isReopened(path)) ?? null;
}

export function isLocked({ locked }: Walls, real: string): boolean {
  return locked.some((path) => isInside(foldPath(path), foldPath(real)));
}

export function isWritable(walls: Walls, real: string): boolean {
  return (
    walls.writable.some((path) => isInside(path, real)) && !isLocked(walls, real) && hiddenBy(walls, real) === null
  );
}
