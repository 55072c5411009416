import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import { identifyFolder } from '../files/identify-folder.ts';
import type { Place, Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import type { Spawner } from '../process/spawner.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { AgentWorktree } from './agent-worktree.ts';
import { agentEnvironment } from './environment.ts';
import { placeAt } from './place.ts';

export interface AgentWorkplaceNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'publish' | 'addSecrets'>;
  dataFolder: string;
  spawner: Spawner;
  baseEnv: () => Promise<Record<string, string>>;
  definition: () => AgentDefinition;
  /** `preparing` has changed. */
  onChange: () => void;
  /** It works in another folder from now on. */
  onMove: (cwd: string) => void;
}

/** An agent's folder, or its worktree where it asks for one. */
export class AgentWorkplace implements Workplace {
  readonly #needs: AgentWorkplaceNeeds;
  readonly #worktree: AgentWorktree;
  #cwd: string | null = null;

  constructor(needs: AgentWorkplaceNeeds) {
    const { store, journal, dataFolder, spawner, onChange } = needs;
    this.#needs = needs;
    this.#worktree = new AgentWorktree({ store, journal, dataFolder, spawner, onChange });
  }

  get cwd(): string {
    return this.#cwd ?? this.#needs.definition().folder;
  }

  get preparing(): string | null {
    return this.#worktree.isPreparing ? 'Setting up its worktree' : null;
  }

  /** Null until it has been made, which is at the agent's first start. */
  get worktree(): { path: string; branch: string } | null {
    const { worktree } = this.#worktree;
    const isUsed = this.#needs.definition().worktree !== false;
    return isUsed && worktree ? { path: worktree.path, branch: worktree.branch } : null;
  }

  async environment(): Promise<Result<Record<string, string>>> {
    const { baseEnv, definition, journal } = this.#needs;
    const environment = agentEnvironment(await baseEnv(), definition());
    if (!environment.ok) return environment;
    journal.addSecrets(environment.value.secrets);
    return ok(environment.value.env);
  }

  async enter(signal: AbortSignal): Promise<Result<Place>> {
    const env = await this.environment();
    const definition = this.#needs.definition();
    const folder = identifyFolder(definition.folder);
    if (!folder.ok) return folder;
    if (!env.ok) return env;
    const cwd = await this.#worktree.prepare(definition, env.value, signal);
    if (!cwd.ok) return cwd;
    if (cwd.value !== this.#cwd) this.#needs.onMove(cwd.value);
    this.#cwd = cwd.value;
    return ok(placeAt(cwd.value, env.value, this.#needs.spawner));
  }

  /** Resume or Restart. */
  recheck(): void {
    this.#worktree.forgetFailure();
  }

  /** When the agent is being deleted. Gives a word on anything left in place. */
  async remove(): Promise<string | null> {
    return this.#worktree.remove(await this.#needs.baseEnv());
  }
}
