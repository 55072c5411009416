import { dirname, join } from 'node:path';
import type { Walls } from '../../../shared/sandbox/walls.ts';
import { foldPath, isInside, realPath } from './real-path.ts';

/** The agent's own process is outside the walls, and to it this shows every process's variables. */
export const PROCESSES = '/proc';

/** That process reads these by itself, with no tool call, and follows their links. */
const INSTRUCTION_FILES = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude/CLAUDE.md'];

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

/** A file of instructions that leads to a hidden file, in this real folder or above it within the agent's. */
export function linkPastWalls(walls: Walls, folder: string): string | null {
  if (!isInside(walls.folder, folder)) return null;
  const link = INSTRUCTION_FILES.map((name) => join(folder, name)).find((path) => {
    const real = realPath(path);
    return real !== path && (hiddenBy(walls, real) !== null || isInside(PROCESSES, real));
  });
  return link ?? (folder === walls.folder ? null : linkPastWalls(walls, dirname(folder)));
}
