import { disk } from './core/disk.ts';
import { ingest } from './core/ingest.ts';
import { restart } from './core/restart.ts';
import { sandbox } from './core/sandbox.ts';
import { snapshots } from './core/snapshots.ts';
import { toolCalls } from './core/tool-calls.ts';
import { wakeLatency } from './core/wake-latency.ts';
import type { Row } from './finding.ts';
import { cpu } from './window/cpu.ts';
import { heaps } from './window/heaps.ts';
import { launch } from './window/launch.ts';
import { machines } from './window/machines.ts';
import { memory } from './window/memory.ts';
import { navigation } from './window/navigation.ts';
import { streaming } from './window/streaming.ts';

/** By the name that `npm run bench -- NAME` takes, in the order of the table. */
export const ROWS: Record<string, Row> = {
  webhook: wakeLatency,
  calls: toolCalls,
  restart,
  sandbox,
  ingest,
  disk,
  snapshots,
  launch,
  navigation,
  streaming,
  machines,
  memory,
  heaps,
  cpu,
};
