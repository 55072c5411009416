import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Approval } from '../../../shared/approval.ts';
import type { AgentStatus } from '../../../shared/status.ts';

/** What a channel sees of the fleet. It acts through the API, so it can do nothing that the window could not. */
export interface Agents {
  call: ApiClient['call'];
  statuses: () => AgentStatus[];
  approvals: () => Approval[];
  nameOf: (agentId: number) => string;
  isMuted: (agentId: number) => boolean;
}
