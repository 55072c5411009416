import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import type { Gate } from '../../../shared/agent/gate.ts';
import type { Push } from '../../../shared/api/push.ts';
import type { Preview } from '../../../shared/api/tick-text.ts';
import type { GateTest } from '../../../shared/api/triggers.ts';
import type { Problem, Result } from '../../../shared/problem.ts';
import type { AgentStatus, Hold } from '../../../shared/status.ts';
import type { Changes } from '../changes/changes.ts';
import type { Checks } from '../checks/build-checks.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { AgentDriver } from '../interfaces/driver.ts';
import type { TriggerSource } from '../interfaces/trigger-source.ts';
import type { Journal } from '../journal/journal.ts';
import type { Ledger } from '../journal/ledger.ts';
import type { ServerFile } from '../mcp/server-file.ts';
import type { Servers } from '../mcp/servers.ts';
import type { Merger } from '../merge/merger.ts';
import type { AgentNotes } from '../notes/notes.ts';
import type { Requests } from '../permissions/requests.ts';
import type { Spawner } from '../process/spawner.ts';
import type { PromptFile } from '../prompt/prompt-file.ts';
import type { AgentStore } from '../store/agent-store.ts';
import type { TakeOver } from '../take-over/take-over.ts';
import type { Triggers } from '../triggers/triggers.ts';
import type { Trust } from '../trust/trust.ts';
import type { SandboxProbe } from '../workplace/sandbox/probe.ts';
import type { AgentWorkplace } from '../workplace/workplace.ts';
import type { AgentAccount, Money } from './child/agent-account.ts';
import type { Children } from './child/children.ts';
import type { Input } from './lifecycle/inputs.ts';
import type { Admission } from './lifecycle/world.ts';
import type { UnseenSpending } from './recording/unseen-spending.ts';
import type { Runner } from './runner.ts';

/** What the fleet gives an agent. Only `buildAgent` sees all of it. */
export interface AgentNeeds {
  store: AgentStore;
  ledger: Ledger;
  driver: AgentDriver;
  sources: TriggerSource[];
  money: Money;
  spawner: Spawner;
  probe: SandboxProbe;
  dataFolder: string;
  /** A person at a window can be asked before an agent's first tick. */
  attended: boolean;
  /** What children inherit. It may have to wait for the login shell. */
  baseEnv: () => Promise<Record<string, string>>;
  recycleAtMb: () => number | null;
  publish: (push: Push) => void;
  log: (message: string) => void;
  isRawWatched: () => boolean;
  checkClock: () => void;
  /** `obstacles` are the holds that its servers and triggers impose. */
  admit: (obstacles: Hold[], now: number) => Admission;
  /** Stores a changed definition, as an edit by the user would. */
  redefine: (changes: Partial<AgentDefinition>) => Result<Agent>;
  /** About its place among the other agents. */
  warnings: () => Problem[];
  isSessionTaken: (sessionId: string) => boolean;
  onSlotFreed: () => void;
  onRequestsChange: () => void;
}

/** One agent, as the fleet and the API see it. None of its pieces is ever handed this. */
export interface RunningAgent {
  readonly id: number;
  stored: () => Agent;
  definition: () => AgentDefinition;
  status: () => AgentStatus;
  /** Why a person cannot send it to the model now. */
  refusal: () => Problem | null;
  /** Things to mend that do not stop it. */
  warnings: () => Problem[];
  preview: () => Preview;
  testGate: (gate: Gate) => Promise<Result<GateTest>>;
  /** Takes in a definition that has been stored. */
  redefined: (stored: Agent) => void;
  /** Resolves once nothing of it runs. */
  windDown: (input: Input) => Promise<void>;
  runner: Pick<Runner, 'state' | 'dispatch' | 'lookAgain' | 'until'>;
  journal: Journal;
  workplace: AgentWorkplace;
  children: Pick<Children, 'current'>;
  account: AgentAccount;
  unseen: Pick<UnseenSpending, 'settle'>;
  triggers: Triggers;
  notes: AgentNotes;
  promptFile: PromptFile;
  trust: Trust;
  servers: Servers;
  serverFile: ServerFile;
  requests: Requests;
  takeOver: TakeOver;
  changes: Changes;
  checks: Pick<Checks, 'test'>;
  merger: Merger;
  inbox: Pick<Inbox, 'list' | 'markRead'>;
}
