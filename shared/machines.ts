import type { Problem } from './problem.ts';

/** `command` is a shell command that runs `tickwork attach` there. */
export type Way = { ssh: string } | { command: string };

export interface MachineStatus {
  /** Never given to another machine. */
  number: number;
  name: string;
  /** `connecting` lasts only until the first attempt has ended. */
  state: 'connecting' | 'connected' | 'lost';
  /** Null while it is connected, and where it has never been seen. */
  lastSeenAt: number | null;
  /** Why it is lost, or what stops every agent there. */
  problem: Problem | null;
}

/** The number of the computer that the window is on. */
export const HERE = 0;
export const MAX_MACHINE_NUMBER = 899;

/**
 * In the window, an id of another machine has that machine's number times this added to it. That keeps the order
 * of ids, and is above any time in milliseconds, so no other number of a call is taken for an id.
 */
export const IDS_PER_MACHINE = 1e13;

export function machineOf(id: number): number {
  return Math.floor(id / IDS_PER_MACHINE);
}

/** What the window calls an agent of another machine, so that every list tells it from a namesake. */
export function nameOnMachine(name: string, machine: string): string {
  return `${name} @ ${machine}`;
}

/** The name that the agent has on its own machine. */
export function ownName({ id, name }: { id: number; name: string }): string {
  return machineOf(id) === HERE ? name : name.slice(0, name.lastIndexOf(' @ '));
}

/** The codes with which adding a machine fails where installing Tickwork there would mend it. */
export const MENDED_BY_INSTALL = ['not-installed', 'machine-outdated'];
