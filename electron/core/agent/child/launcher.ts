import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import { builtInsToOffer } from '../../../../shared/scope/built-in-tools.ts';
import { identifyFolder } from '../../files/identify-folder.ts';
import type { AgentDriver, Launch, OpenTerminal } from '../../interfaces/driver.ts';
import type { Place, Workplace } from '../../interfaces/workplace.ts';
import type { Servers } from '../../mcp/servers.ts';
import type { TerminalOptions } from '../../take-over/take-over.ts';
import type { SettingsGuard } from '../../trust/settings-guard.ts';
import type { Conversation } from '../lifecycle/state.ts';
import type { UnseenSpending } from '../recording/unseen-spending.ts';

/** A change to one of these needs a new child. */
export const FIXED_AT_START = ['folder', 'worktree', 'model', 'fallbackModel', 'envFile', 'env', 'sandbox'] as const;

export interface LauncherNeeds {
  agentId: number;
  driver: Pick<AgentDriver, 'locate' | 'openTerminal' | 'transcripts'>;
  workplace: Pick<Workplace, 'enter'>;
  guard: Pick<SettingsGuard, 'beforeStart' | 'beforeTerminal'>;
  servers: Pick<Servers, 'forTerminal'>;
  unseen: Pick<UnseenSpending, 'mark'>;
  definition: () => AgentDefinition;
  conversation: () => Conversation;
  /** The person in the terminal has gone on to this conversation. */
  onSession: (sessionId: string) => void;
  /** The size of the conversation that a child is about to resume. */
  onMeasured: (sessionId: string, contextTokens: number) => void;
}

export interface Start {
  resume: string | null;
  fork?: true;
}

export interface Prepared {
  place: Place;
  launch: Launch;
  folderId: string;
}

/** Gathers all that the agent's program is started with, as a child or in a terminal. */
export class Launcher {
  readonly #needs: LauncherNeeds;
  /** Of the latest child. */
  #hasManagedServers = false;

  constructor(needs: LauncherNeeds) {
    this.#needs = needs;
  }

  /** A failure holds the agent, and is tried again by itself; its problem may carry an `offer`. */
  async prepare({ resume, fork }: Start, hasManagedServers: boolean, signal: AbortSignal): Promise<Result<Prepared>> {
    const { agentId, guard, unseen, definition } = this.#needs;
    this.#hasManagedServers = hasManagedServers;
    const found = await this.#find(signal);
    if (!found.ok) return found;
    const { place, program } = found.value;
    const frozen = guard.beforeStart(place.cwd);
    if (!frozen.ok) return frozen;
    const folder = identifyFolder(place.cwd);
    if (!folder.ok) return folder;
    await unseen.mark('child', place.env, fork ? null : resume);
    if (resume !== null) await this.#measure(resume, place);
    const { model, fallbackModel, tools } = definition();
    const launch = {
      agentId,
      program,
      resume,
      fork: fork ?? false,
      model,
      fallbackModel,
      hasManagedServers,
      frozenSettings: frozen.value,
      builtIns: builtInsToOffer(tools),
    };
    return ok({ place, launch, folderId: folder.value });
  }

  /** Null when it was called off meanwhile. */
  async openTerminal(options: TerminalOptions, signal: AbortSignal): Promise<Result<OpenTerminal | null>> {
    const { agentId, driver, guard, servers, unseen, definition, conversation, onSession } = this.#needs;
    const found = await this.#find(signal);
    if (!found.ok) return found;
    const { place, program } = found.value;
    const frozen = guard.beforeTerminal();
    if (!frozen.ok) return frozen;
    const approved = servers.forTerminal(place);
    if (!approved.ok) return approved;
    if (signal.aborted) return ok(null);
    const { sessionId, forkOf = null } = conversation();
    await unseen.mark('terminal', place.env, sessionId);
    return driver.openTerminal(place, {
      ...options,
      agentId,
      program,
      resume: sessionId ?? forkOf,
      fork: sessionId === null && forkOf !== null,
      model: definition().model,
      hasManagedServers: this.#hasManagedServers,
      frozenSettings: frozen.value,
      servers: approved.value,
      onSession,
    });
  }

  /** It may be an earlier one, a copy, or one that a person has added to. A child tells its size only with a reply. */
  async #measure(sessionId: string, { env }: Place): Promise<void> {
    const { transcripts } = this.#needs.driver;
    const contextTokens = await transcripts.contextTokens(transcripts.homeOf(env), sessionId);
    if (contextTokens !== null) this.#needs.onMeasured(sessionId, contextTokens);
  }

  async #find(signal: AbortSignal): Promise<Result<{ place: Place; program: string }>> {
    const place = await this.#needs.workplace.enter(signal);
    if (!place.ok) return place;
    const program = await this.#needs.driver.locate();
    return program.ok ? ok({ place: place.value, program: program.value.path }) : program;
  }
}
