import { create } from 'zustand';
import type { Push } from '../../shared/api/push.ts';
import type { Approval } from '../../shared/approval.ts';
import { ok, type Result } from '../../shared/problem.ts';
import type { AgentStatus, FleetStatus } from '../../shared/status.ts';
import { call } from './api.ts';
import { onPushes } from './pushes.ts';

interface Fleet {
  agents: ReadonlyMap<number, AgentStatus>;
  status: FleetStatus | null;
  approvals: Approval[];
  /** For each agent, how many of its entries have begun or changed. A query on the ledger refreshes by it. */
  ledgerChanges: ReadonlyMap<number, number>;
}

export const useFleet = create<Fleet>(() => ({
  agents: new Map(),
  status: null,
  approvals: [],
  ledgerChanges: new Map(),
}));

export function useLedgerChanges(agentId: number): number {
  return useFleet((fleet) => fleet.ledgerChanges.get(agentId) ?? 0);
}

/** Takes a snapshot and keeps it current. Each push is a whole state, so replaying one over the snapshot is safe. */
export async function followFleet(): Promise<Result<null>> {
  const early: Push[] = [];
  const stopCollecting = onPushes((pushes) => early.push(...pushes));
  const [agents, status, approvals] = await Promise.all([
    call('agents.list', {}),
    call('app.status', {}),
    call('approvals.list', {}),
  ]);
  stopCollecting();
  if (!agents.ok) return agents;
  if (!status.ok) return status;
  if (!approvals.ok) return approvals;

  useFleet.setState({
    agents: new Map(agents.value.map((agent) => [agent.id, agent])),
    status: status.value,
    approvals: approvals.value,
  });
  receive(early);
  onPushes(receive);
  return ok(null);
}

function receive(pushes: Push[]): void {
  useFleet.setState((fleet) => pushes.reduce(apply, fleet));
}

function apply(fleet: Fleet, push: Push): Fleet {
  if (push.type === 'agent') return { ...fleet, agents: new Map(fleet.agents).set(push.status.id, push.status) };
  if (push.type === 'fleet') return { ...fleet, status: push.status };
  if (push.type === 'approvals') return { ...fleet, approvals: push.approvals };
  if (push.type === 'agent-removed') {
    return { ...fleet, agents: new Map([...fleet.agents].filter(([id]) => id !== push.agentId)) };
  }
  if (push.type === 'entry' || push.type === 'late-cost') {
    const { agentId } = push.entry;
    const changes = (fleet.ledgerChanges.get(agentId) ?? 0) + 1;
    return { ...fleet, ledgerChanges: new Map(fleet.ledgerChanges).set(agentId, changes) };
  }
  return fleet;
}
