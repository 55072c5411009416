import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import type { NoteCode } from '../../../shared/ledger.ts';
import type { Result } from '../../../shared/problem.ts';
import type { Journal } from './journal.ts';
import type { Input } from './lifecycle/inputs.ts';
import type { AgentState } from './lifecycle/state.ts';
import type { Secrets } from './recording/secrets.ts';
import type { Services } from './services.ts';

/** What each part of a running agent is given. */
export interface AgentContext extends Services {
  readonly agentId: number;
  readonly journal: Journal;
  readonly secrets: Secrets;
  agent: () => Agent;
  state: () => AgentState;
  /** Send `poke` after a change to anything that the lifecycle or the status reads. */
  dispatch: (input: Input) => void;
  note: (code: NoteCode, text: string) => void;
  /** Stores a changed definition, as an edit by the user would. */
  redefine: (changes: Partial<AgentDefinition>) => Result<Agent>;
}

/** Where a child or a gate runs. */
export interface Workplace {
  /** The agent's folder, or its worktree. */
  cwd: string;
  env: Record<string, string>;
}
