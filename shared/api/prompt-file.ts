import type { Agent } from '../agent/definition.ts';
import { filledTextSchema } from '../agent/fields.ts';
import type { Problem } from '../problem.ts';
import { agentParams, answering } from './method.ts';

export const promptFileMethods = {
  /** Takes the file's text as the prompt, or creates the file from the prompt. Null lets go of the file. */
  'promptFile.use': answering<Agent>()(agentParams.extend({ file: filledTextSchema.nullable() })),
  /** Reads the file now. Answers why it cannot be the prompt, or null. */
  'promptFile.check': answering<Problem | null>()(agentParams),
};
