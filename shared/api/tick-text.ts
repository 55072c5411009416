import { z } from 'zod';
import type { TickText } from '../tick-text.ts';
import { agentParams, answering } from './method.ts';

export interface Preview extends TickText {
  /** A sentence for each thing that is not known until the tick begins. */
  unknowns: string[];
}

export const tickTextMethods = {
  /** What the next tick would send. It runs nothing and changes nothing. */
  'tick.preview': answering<Preview>()(agentParams),
  /** What a past tick was sent. */
  'tick.text': answering<TickText>()(agentParams.extend({ entryId: z.int() })),
};
