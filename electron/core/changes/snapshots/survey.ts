import { accessSync, constants, readdirSync, type Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CONTROL_FILES, CONTROL_FOLDER } from '../../../../shared/control-files.ts';
import { looksLikePlaceholder } from '../../../../shared/sandbox/placeholder.ts';
import { PLACEHOLDER_NAMES } from '../../files/placeholder.ts';
import { isEnvFile } from '../../files/private-file.ts';
import { childOf, nameOf, onDisk, parentOf, type Path } from '../paths.ts';
import { Trouble } from '../trouble.ts';
import { type Caps, megabytes } from './caps.ts';
import { type Disk, isFolder, stampOf } from './disk.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import type { LeftOut } from './snapshot.ts';

interface Needs {
  folder: string;
  disk: Disk;
  rules: IgnoreRules;
  caps: Caps;
  /** Tickwork's data folder, where that is inside the agent's. */
  dataPath: Path | null;
  /** It is kept whatever the ignore rules say. */
  isWanted: (path: Path) => boolean;
  /** The ignored files that are kept. It is brought up to date. */
  ignored: Set<Path>;
}

export interface Survey {
  kept: Map<Path, Stats>;
  leftOut: Map<Path, LeftOut>;
  /** The folders that were listed. */
  entered: Path[];
}

/** Other agents go on between two batches. */
const PATHS_PER_BATCH = 1000;

/** Decides which of these paths, and of all that is in those that are folders, a snapshot keeps. */
export async function survey(paths: Path[], needs: Needs): Promise<Survey> {
  const { disk, rules, caps } = needs;
  const found: Survey = { kept: new Map(), leftOut: new Map(), entered: [] };
  let level = [...new Set(paths)];
  while (level.length > 0) {
    await inBatches(level, (path) => disk.look(path));
    const present = level.filter((path) => disk.look(path) !== null && !isControlFile(path));
    const isJudged = (path: Path): boolean =>
      !isRepository(path) && (!needs.isWanted(path) || isFolder(disk.look(path)));
    await rules.learn(present.filter(isJudged), disk);
    const below: Path[][] = [];
    await inBatches(present, (path) => below.push(place(path, found, needs)));
    if (found.kept.size > caps.folderFiles) throw tooLarge(needs.folder, caps);
    level = below.flat();
  }
  return found;
}

export function tooLarge(folder: string, { folderFiles, folderBytes }: Caps): Trouble {
  return new Trouble(
    'folder-too-large',
    `${folder} has more than ${folderFiles.toLocaleString('en')} files or ${megabytes(folderBytes)} that git does not ignore.`,
    'Name the bulk in a .gitignore there, or turn "snapshots" off.',
  );
}

/** Gives what is in it, for a folder that is covered. */
function place(path: Path, found: Survey, needs: Needs): Path[] {
  const sight = needs.disk.look(path);
  if (sight === null || (sight !== 'unreadable' && isPlaceholder(path, sight, needs))) return [];
  const reason = sight === 'unreadable' ? sight : whyLeftOut(path, sight, needs);
  if (reason !== null) {
    const stamp = reason === 'too-large' ? stampOf(sight) : '';
    found.leftOut.set(path, { reason, isFolder: isFolder(sight), stamp });
    return [];
  }
  if (sight !== 'unreadable' && !sight.isDirectory()) {
    found.kept.set(path, sight);
    return [];
  }
  found.entered.push(path);
  return readdirSync(onDisk(needs.folder, path), 'latin1').map((name) => childOf(path, name));
}

function whyLeftOut(path: Path, stats: Stats, needs: Needs): LeftOut['reason'] | null {
  const { rules, disk, caps, ignored } = needs;
  if (isRepository(path)) return 'repository';
  const isJudged = stats.isDirectory() || !needs.isWanted(path);
  const standing = isJudged ? rules.standing(path, disk) : 'plain';
  if (standing === 'ignored' || path === needs.dataPath) return 'ignored';
  if (stats.isFile() && stats.size > (standing === 'small' ? caps.ignoredFileBytes : caps.fileBytes))
    return 'too-large';
  if (!stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink()) return 'special';
  if (!stats.isSymbolicLink() && !isReadable(onDisk(needs.folder, path))) return 'unreadable';
  if (standing === 'small') {
    if (ignored.size >= caps.ignoredFiles && !ignored.has(path) && !isEnvFile(path)) return 'ignored';
    ignored.add(path);
  }
  return null;
}

/** A sandbox's, while a command runs. One under another name, as for git's hooks, is listed in git's exclude file. */
function isPlaceholder(path: Path, stats: Stats, { rules }: Needs): boolean {
  if (!looksLikePlaceholder(stats) || rules.tracked.has(path)) return false;
  return PLACEHOLDER_NAMES.includes(path) || rules.isExcludedByName(path);
}

/** It is a word to the supervisor, which an undo must not say again. */
function isControlFile(path: Path): boolean {
  return nameOf(parentOf(path)) === CONTROL_FOLDER && CONTROL_FILES.some((name) => name === nameOf(path));
}

/** Git refuses the name in any case of letters. */
function isRepository(path: Path): boolean {
  return nameOf(path).toLowerCase() === '.git';
}

function isReadable(path: Buffer): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export async function inBatches(paths: Path[], visit: (path: Path) => unknown): Promise<void> {
  for (const [index, path] of paths.entries()) {
    if (index % PATHS_PER_BATCH === PATHS_PER_BATCH - 1) await nextTurn();
    visit(path);
  }
}
