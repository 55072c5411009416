import { useEffect } from 'react';
import { create } from 'zustand';
import type { TakeOverStatus } from '../../shared/api/terminal.ts';
import { attempt, call } from './api.ts';
import { useReturns } from './machines.ts';
import { openAgent } from './navigation.ts';
import { onPushes } from './pushes.ts';

const useTakeOvers = create<Record<number, TakeOverStatus>>(() => ({}));

export function useTakeOver(agentId: number): TakeOverStatus | undefined {
  const returns = useReturns(agentId);
  useEffect(() => {
    void call('terminal.status', { agentId }).then((status) => {
      if (status.ok) useTakeOvers.setState({ [agentId]: status.value });
    });
  }, [agentId, returns]);
  return useTakeOvers((statuses) => statuses[agentId]);
}

/** Opens the agent's conversation in the interactive `claude`, after its running tick. */
export async function takeOver(agentId: number): Promise<void> {
  await attempt('terminal.open', { agentId });
  openAgent(agentId, 'terminal');
}

/** The same terminal, on its list of MCP servers. */
export async function signIn(agentId: number, server: string): Promise<void> {
  await attempt('terminal.open', { agentId, signIn: server });
  openAgent(agentId, 'terminal');
}

export async function handBack(agentId: number): Promise<void> {
  await attempt('terminal.close', { agentId });
}

onPushes((pushes) => {
  for (const push of pushes) if (push.type === 'take-over') useTakeOvers.setState({ [push.agentId]: push.status });
});
