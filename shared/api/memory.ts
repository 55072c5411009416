import { answering, noParams } from './method.ts';

export interface MemoryUse {
  agentId: number;
  /** `claude`, its servers, and all that they started. */
  processCount: number;
  /** Resident, so what processes share is counted for each. */
  bytes: number;
}

export const memoryMethods = {
  /** Of the agents that have a process. It reads the system's process table, so ask only while someone looks. */
  'fleet.memory': answering<MemoryUse[]>()(noParams),
};
