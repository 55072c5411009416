import { useEffect } from 'react';
import { create } from 'zustand';
import type { Agent, AgentInput } from '../../shared/agent/definition.ts';
import type { Result } from '../../shared/problem.ts';
import type { AgentStatus } from '../../shared/status.ts';
import { attempt, call } from './api.ts';

const useDefinitions = create<Record<number, Agent>>(() => ({}));

/** The agent's definition, fetched again whenever anyone changes it. */
export function useAgent({ id, revision, promptVersion, state }: AgentStatus): Agent | undefined {
  const isReachable = state !== 'unreachable';
  useEffect(() => {
    if (isReachable) void attempt('agents.get', { agentId: id }).then(remember);
  }, [id, revision, promptVersion, isReachable]);
  return useDefinitions((agents) => agents[id]);
}

/** Ahead of its screen, which reports a failure. */
export async function loadAgent(agentId: number): Promise<void> {
  remember(await call('agents.get', { agentId }));
}

/** Every screen has the new definition by the time this returns. */
export async function updateAgent(agentId: number, changes: Partial<AgentInput>): Promise<Result<Agent>> {
  return remember(await call('agents.update', { agentId, changes }));
}

export async function setPrompt(agentId: number, prompt: string): Promise<Result<Agent>> {
  return remember(await call('prompt.set', { agentId, prompt }));
}

export async function setPromptFile(agentId: number, file: string | null): Promise<Result<Agent>> {
  return remember(await call('promptFile.use', { agentId, file }));
}

function remember(result: Result<Agent>): Result<Agent> {
  if (result.ok) useDefinitions.setState({ [result.value.id]: result.value });
  return result;
}
