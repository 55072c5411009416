import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { fail, type Failure, ok, type Result } from '../../../../shared/problem.ts';
import { readWakingValue, type WakingValues, writeWakingValue } from '../../store/waking-values.ts';
import { isCheckedOut } from '../../triggers/checkout.ts';
import type { GitSurroundings } from '../../triggers/git.ts';
import * as git from '../../triggers/worktree.ts';
import type { AgentContext } from '../agent-context.ts';
import { commitNow } from './commit-now.ts';

type KeptWorktree = WakingValues['worktree'] & git.Worktree;

/** Makes and sets up one agent's worktree on demand. */
export class WorktreeKeeper {
  worktree: KeptWorktree | null;
  isPreparing = false;
  readonly #context: AgentContext;
  #preparing: Promise<unknown> = Promise.resolve();
  /** A set-up may take minutes and download much, so one that failed is not repeated unasked. */
  #failedSetup: { command: string; failure: Failure } | null = null;

  constructor(context: AgentContext) {
    this.#context = context;
    this.worktree = readWakingValue(context.database, context.agentId, 'worktree');
  }

  /** The folder to work in. Quick when all is in place. */
  prepare(definition: AgentDefinition, env: Record<string, string>, signal?: AbortSignal): Promise<Result<string>> {
    if (definition.worktree === false) return Promise.resolve(ok(definition.folder));
    const work = (): Promise<Result<string>> =>
      this.#prepare(definition, { spawner: this.#context.spawner, env, signal });
    const prepared = this.#preparing.then(work, work);
    this.#preparing = prepared;
    this.isPreparing = true;
    this.#context.dispatch({ type: 'poke' });
    return prepared.finally(() => {
      this.isPreparing = prepared !== this.#preparing;
      this.#context.dispatch({ type: 'poke' });
    });
  }

  forgetFailure(): void {
    this.#failedSetup = null;
  }

  /** Says what was kept, if anything. */
  async remove(env: Record<string, string>): Promise<string | null> {
    await Promise.allSettled([this.#preparing]);
    return this.worktree && git.removeWorktree(this.worktree, { spawner: this.#context.spawner, env });
  }

  async #prepare(definition: AgentDefinition, around: GitSurroundings): Promise<Result<string>> {
    const made = await this.#make(definition, around);
    if (!made.ok) return made;
    const { cwd } = made.value;
    if (!existsSync(cwd)) {
      const cause = `The worktree has no folder ${cwd}, since no file in ${definition.folder} is committed.`;
      return fail('worktree', cause, `Commit that folder and merge it into ${made.value.branch}.`);
    }
    const command = typeof definition.worktree === 'object' ? definition.worktree.setup : undefined;
    if (command === undefined || command === made.value.setUpWith) return ok(cwd);
    if (command === this.#failedSetup?.command) return this.#failedSetup.failure;

    this.#context.note('info', `Setting up the worktree: ${command}`);
    const setUp = await git.setUpWorktree(made.value, command, around);
    if (!setUp.ok && !around.signal?.aborted) this.#failedSetup = { command, failure: setUp };
    const kept = setUp.ok ? this.#keep({ ...made.value, setUpWith: command, setUpLeft: setUp.value }) : setUp;
    return kept.ok ? ok(cwd) : kept;
  }

  async #make({ folder, name }: AgentDefinition, around: GitSurroundings): Promise<Result<KeptWorktree>> {
    const current = this.worktree?.origin === folder ? this.worktree : null;
    if (current && !current.isHalfMade && isCheckedOut(current.path)) return ok(current);

    const wish = {
      origin: folder,
      name,
      parentFolder: join(git.worktreesFolder(this.#context.dataFolder, around.env.HOME), String(this.#context.agentId)),
    };
    const planned = current ? ok(current) : await git.planWorktree(wish, around);
    if (!planned.ok) return planned;
    const left = !current && this.worktree && (await git.removeWorktree(this.worktree, around));
    if (left) this.#context.note('warning', left);

    // Recorded before it exists, so that no crash leaves a worktree that nobody knows of.
    const kept = this.#keep({ ...planned.value, setUpWith: null, setUpLeft: [], isHalfMade: true });
    if (!kept.ok) return kept;
    const made = await git.makeWorktree(kept.value, around);
    if (!made.ok) return made;
    this.#context.note('info', `Working in the worktree ${kept.value.path}, on ${kept.value.branch}`);
    return this.#keep({ ...kept.value, isHalfMade: false });
  }

  #keep(worktree: KeptWorktree): Result<KeptWorktree> {
    const kept = commitNow(this.#context, () => {
      writeWakingValue(this.#context.database, this.#context.agentId, 'worktree', worktree);
      return worktree;
    });
    if (kept.ok) this.worktree = worktree;
    this.#context.publish({ type: 'waking', agentId: this.#context.agentId });
    return kept;
  }
}
