import type { ProcessInfo } from '../../process/track.ts';

/** One of the arguments that every child is started with. */
const CHILD_ARGUMENT = '--input-format';

/**
 * The memory of Claude Code itself, among all that one spawn started. A wrapper script or a version manager's shim may
 * stand before it, and hands its arguments on. Servers and commands, however large, do not count.
 */
export function ownMemoryBytes(processes: ProcessInfo[], spawnedPid: number | undefined): number {
  const candidates = processes.filter(({ pid, command }) => pid === spawnedPid || command.includes(CHILD_ARGUMENT));
  return Math.max(0, ...candidates.map(({ memoryBytes }) => memoryBytes));
}
