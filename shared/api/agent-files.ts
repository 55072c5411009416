import { type Agent, definitionSchema } from '../agent/definition.ts';
import type { AgentExport } from '../agent/export-file.ts';
import { agentParams, answering } from './method.ts';

export const agentFileMethods = {
  /** The agent's file, without its secrets. */
  'agents.export': answering<AgentExport>()(agentParams),
  /** `agents.create`, with a number after a name that is in use. */
  'agents.import': answering<Agent>()(definitionSchema),
  /** A stopped agent with the same definition and no history. */
  'agents.duplicate': answering<Agent>()(agentParams),
};
