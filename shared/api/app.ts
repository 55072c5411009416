import { z } from 'zod';
import type { Problem, Result } from '../problem.ts';
import type { Settings } from '../settings.ts';
import type { FleetStatus, Payer } from '../status.ts';
import { answering, noParams } from './method.ts';

export interface Diagnosis {
  claude: Result<{ path: string; version: string }>;
  /** Null where there is no `claude` to ask. */
  payer: Payer | null;
  dataFolder: string;
  /** Why commands cannot be confined on this machine, or null where a trial has shown that they are. */
  noSandbox: Problem | null;
  /** All that is wrong, with `claude`, the login, the database or an agent. */
  problems: Problem[];
}

export const appMethods = {
  'app.status': answering<FleetStatus>()(noParams),
  'app.doctor': answering<Diagnosis>()(noParams),
  'settings.get': answering<Settings>()(noParams),
  'settings.set': answering<Settings>()(z.strictObject({ changes: z.record(z.string(), z.unknown()) })),
  /**
   * Names the agents whose `event` and `live` pushes, and whose `raw` pushes, this client wants from now on.
   * Call it before taking a snapshot: nothing is then lost, and `seq` and `index` tell what came twice.
   */
  watch: answering<null>()(
    z.strictObject({ timelines: z.array(z.int()).default([]), raw: z.array(z.int()).default([]) }),
  ),
};
