import { z } from 'zod';
import { answering } from './method.ts';

export interface LastWork {
  agentId: number;
  entryId: number;
  summary: string;
}

export interface Overview {
  /** Ticks of all agents between the first edge and the last. `gated` ones were ended by a gate, with no model call. */
  ticks: { worked: number; failed: number; gated: number };
  /** Between each edge and the next, what each agent spent. Deleted agents are among them. */
  spending: { agentId: number; usd: number }[][];
  /** Of the agents that have worked in the history that is kept. */
  lastWork: LastWork[];
}

export const overviewMethods = {
  /** `edges` are rising times on the quarter of an hour. The client picks them, since it knows its days' lengths. */
  'fleet.overview': answering<Overview>()(z.strictObject({ edges: z.array(z.number()).min(2).max(200) })),
};
