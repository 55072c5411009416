export interface ProcessDetails {
  argv: string[];
  memoryBytes: number;
}

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  /** Null on Windows, which has no process groups. */
  groupId: number | null;
  /** Tells a process from a later one with the same pid. Clock ticks since boot on Linux, epoch milliseconds elsewhere. */
  startedAt: number;
  /** `NAME=value` entries. Empty where the system does not show them. */
  environment: string[];
  details(): Promise<ProcessDetails>;
}
