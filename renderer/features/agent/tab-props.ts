import type { Agent } from '../../../shared/agent/definition.ts';
import type { AgentStatus } from '../../../shared/status.ts';

/** What each of an agent's tabs is given. Both are kept current. */
export interface TabProps {
  status: AgentStatus;
  agent: Agent;
}

/** The same, for what is shown before the definition has come. */
export interface EarlyTabProps {
  status: AgentStatus;
  agent: Agent | undefined;
}
