import { z } from 'zod';
import { untilSchema } from '../agent/check.ts';
import { definitionSchema } from '../agent/definition.ts';
import type { CommandRun } from '../checks.ts';
import { answering } from './method.ts';

const placeSchema = definitionSchema.pick({ folder: true, sandbox: true, env: true, envFile: true });
export type TestPlace = z.output<typeof placeSchema>;

export const checkMethods = {
  /** Runs a draft `check` or `until` once: where this agent works, or where one that is yet to be created would. */
  'check.test': answering<CommandRun>()(untilSchema.extend({ where: z.union([z.int(), placeSchema]) })),
};
