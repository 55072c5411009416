import { existsSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import type { Walls } from '../../../shared/sandbox/walls.ts';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { isInside } from '../files/real-path.ts';
import { hiddenBy, isLocked, isWritable, linkPastWalls, PROCESSES } from '../files/wall-at.ts';

/** Writing these decides what runs later, so it would widen the scope. */
export const STEERING_FILES =
  /(^|[/\\])\.(mcp\.json|claude|claude\.json|git|gitconfig|husky|vscode|idea|(ba|z)shrc|(bash_|z)?profile)($|[/\\])/i;

/** Why a confined command could not do the same to this real path, to follow "which". Null where it could. */
export function wallBefore(tool: string, real: string, walls: Walls | undefined): string | null {
  if (walls === undefined) return null;
  if (hiddenBy(walls, real) !== null || isInside(PROCESSES, real)) return 'its sandbox hides';
  if (linkPastWalls(walls, dirname(real)) !== null) return 'comes with instructions that link to a hidden file';
  if (findBuiltIn(tool)?.effect !== 'writes') {
    const searches = tool === 'Grep' || tool === 'Glob';
    return searches && [...walls.hidden, PROCESSES].some((path) => holdsHidden(real, path))
      ? 'holds files that its sandbox hides'
      : null;
  }
  const steers = isLocked(walls, real) || STEERING_FILES.test(relative(walls.folder, real));
  if (isWritable(walls, real) && !steers) return null;
  return walls.writable.some((path) => isInside(path, real))
    ? 'decides what runs in the folder'
    : "is outside the agent's folder";
}

function holdsHidden(searched: string, hidden: string): boolean {
  return isInside(searched, hidden) && existsSync(hidden);
}
