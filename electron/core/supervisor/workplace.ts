import { ok, type Result } from '../../../shared/problem.ts';
import { agentEnvironment } from '../scope/agent-environment.ts';
import type { AgentContext, Workplace } from './agent-context.ts';
import { identifyFolder } from './folder.ts';
import type { Parts } from './parts.ts';

/** Finds the folder and the environment that an agent's child and gate run in. */
export class WorkplaceFinder {
  /** Null until it has been prepared. */
  cwd: string | null = null;
  readonly #context: AgentContext;
  readonly #parts: Parts;

  constructor(context: AgentContext, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** The env file is read anew each time. */
  async prepare(signal: AbortSignal): Promise<Result<Workplace>> {
    const { agent, baseEnv, secrets } = this.#context;
    const base = await baseEnv();
    const { definition } = agent();
    const folder = identifyFolder(definition.folder);
    if (!folder.ok) return folder;
    const environment = agentEnvironment(base, definition);
    if (!environment.ok) return environment;
    const { env } = environment.value;
    secrets.add(environment.value.secrets);

    const cwd = await this.#parts.waking.prepareFolder(env, signal);
    if (!cwd.ok) return cwd;
    if (cwd.value !== this.cwd) this.#parts.controlFiles.reset(cwd.value);
    this.cwd = cwd.value;
    return ok({ cwd: cwd.value, env });
  }
}
