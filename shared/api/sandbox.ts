import { z } from 'zod';
import type { Agent } from '../agent/definition.ts';
import { openingSchema } from '../sandbox/rules.ts';
import type { SandboxView } from '../sandbox/walls.ts';
import { answering } from './method.ts';

const agentParams = z.strictObject({ agentId: z.int() });

export const sandboxMethods = {
  'sandbox.view': answering<SandboxView>()(agentParams),
  /** Applies the remedy of a stop. Commands get the new walls from the next tick on. */
  'sandbox.open': answering<Agent>()(agentParams.extend({ opening: openingSchema })),
};
