import type { Problem } from '../problem.ts';
import { isHostPattern, isThisMachine } from './hosts.ts';
import type { Opening } from './rules.ts';

/**
 * What an agent's commands and file tools may do. Paths are absolute with their links followed, and stand for all
 * that is below them. Whatever is not named can be read, and cannot be written or reached.
 */
export interface Walls {
  /** The agent's folder or worktree. */
  folder: string;
  writable: string[];
  /** Inside the writable paths, what decides what runs later. */
  locked: string[];
  /** Cannot be read. */
  hidden: string[];
  /** Inside the hidden paths, what can be read after all. */
  readable: string[];
  hosts: string[];
  /** Patterns of the commands that no wall holds. */
  outside: string[];
  /** Names of the variables that commands do not get. */
  withheld: string[];
}

/** Something that a command tried in vain. */
export interface SandboxStop {
  /** Follows "The sandbox stopped": `a write to /home/ada/.cargo/registry`. */
  what: string;
  /** The least that would let it through. Null where nothing should. */
  remedy: Opening | null;
}

/** `partial` has commands that run outside, and `missing` wants a sandbox that this machine lacks. */
export type Confinement = 'full' | 'partial' | 'off' | 'missing';

/** Beside the name of an agent that has commands which no sandbox holds. */
export const CONFINEMENT_MARKS = { partial: 'Partly confined', off: 'No sandbox', missing: 'No sandbox' };

export interface SandboxView {
  confinement: Confinement;
  /** Why this machine has no sandbox, and how to get one. */
  problem: Problem | null;
  /** Null with `"sandbox": false`. */
  walls: Walls | null;
  /** In the latest of Tickwork's own commands for the agent, such as its gate. */
  stops: SandboxStop[];
}

/** `address` may have a port. Only on this machine is that part of the remedy, since each port is another program. */
export function hostStop(address: string): SandboxStop {
  const host = isThisMachine(address) ? address : address.replace(/:\d+$/, '');
  return { what: `a connection to ${host}`, remedy: isHostPattern(host) ? { list: 'hosts', values: [host] } : null };
}

/** With its remedy in words, for where there is no button. */
export function describeStop({ what, remedy }: SandboxStop): string {
  const values = remedy?.values.map((value) => JSON.stringify(value)).join(', ');
  return `The sandbox stopped ${what}.${remedy ? ` To allow it, add ${values ?? ''} to sandbox.${remedy.list}.` : ''}`;
}

export function stopNotice(
  stop: SandboxStop,
  callId: string | null,
): { type: 'notice'; text: string; stop: SandboxStop & { callId: string | null } } {
  return { type: 'notice', text: describeStop(stop), stop: { ...stop, callId } };
}
