import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { fail, type Failure, ok, type Result } from '../../../shared/problem.ts';
import type { GitSurroundings } from '../git/git.ts';
import type { Place } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import type { Spawner } from '../process/spawner.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import { type AgentValues, readAgentValue, writeAgentValue } from '../store/agent-values.ts';
import { isCheckedOut } from './checkout.ts';
import * as git from './worktree.ts';

type KeptWorktree = AgentValues['worktree'] & git.Worktree;

interface Visit extends Omit<GitSurroundings, 'spawner'> {
  /** Where the set-up runs. */
  placeAt: (cwd: string) => Promise<Result<Place>>;
}

export interface AgentWorktreeNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'publish'>;
  dataFolder: string;
  spawner: Spawner;
  /** `isPreparing` has changed. */
  onChange: () => void;
}

/** Makes and sets up one agent's worktree on demand. */
export class AgentWorktree {
  worktree: KeptWorktree | null;
  isPreparing = false;
  readonly #needs: AgentWorktreeNeeds;
  #preparing: Promise<unknown> = Promise.resolve();
  /** A set-up may take minutes and download much, so one that failed is not repeated unasked. */
  #failedSetup: { command: string; sandbox: AgentDefinition['sandbox']; failure: Failure } | null = null;

  constructor(needs: AgentWorktreeNeeds) {
    this.#needs = needs;
    this.worktree = readAgentValue(needs.store.database, needs.store.agentId, 'worktree');
  }

  /** The folder to work in. Quick when all is in place. */
  prepare(definition: AgentDefinition, { placeAt, ...around }: Visit): Promise<Result<string>> {
    if (definition.worktree === false) return Promise.resolve(ok(definition.folder));
    const work = (): Promise<Result<string>> =>
      this.#prepare(definition, { ...around, spawner: this.#needs.spawner }, placeAt);
    const prepared = this.#preparing.then(work, work);
    this.#preparing = prepared;
    this.isPreparing = true;
    this.#needs.onChange();
    return prepared.finally(() => {
      this.isPreparing = prepared !== this.#preparing;
      this.#needs.onChange();
    });
  }

  forgetFailure(): void {
    this.#failedSetup = null;
  }

  /** Says what was kept, if anything. */
  async remove(env: Record<string, string>): Promise<string | null> {
    await Promise.allSettled([this.#preparing]);
    return this.worktree && git.removeWorktree(this.worktree, { spawner: this.#needs.spawner, env });
  }

  async #prepare(
    definition: AgentDefinition,
    around: GitSurroundings,
    placeAt: Visit['placeAt'],
  ): Promise<Result<string>> {
    const made = await this.#make(definition, around);
    if (!made.ok) return made;
    const { cwd } = made.value;
    if (!existsSync(cwd)) {
      const cause = `The worktree has no folder ${cwd}, since no file in ${definition.folder} is committed.`;
      return fail('worktree', cause, `Commit that folder and merge it into ${made.value.branch}.`);
    }
    const command = typeof definition.worktree === 'object' ? definition.worktree.setup : undefined;
    if (command === undefined || command === made.value.setUpWith) return ok(cwd);
    const { sandbox } = definition;
    if (command === this.#failedSetup?.command && isDeepStrictEqual(sandbox, this.#failedSetup.sandbox))
      return this.#failedSetup.failure;

    this.#needs.journal.note('info', `Setting up the worktree: ${command}`);
    const place = await placeAt(cwd);
    if (!place.ok) return place;
    const setUp = await git.setUpWorktree(made.value, command, place.value, around);
    if (!setUp.ok && !around.signal?.aborted) this.#failedSetup = { command, sandbox, failure: setUp };
    const kept = setUp.ok ? this.#keep({ ...made.value, setUpWith: command, setUpLeft: setUp.value }) : setUp;
    return kept.ok ? ok(cwd) : kept;
  }

  async #make({ folder, name }: AgentDefinition, around: GitSurroundings): Promise<Result<KeptWorktree>> {
    const current = this.worktree?.origin === folder ? this.worktree : null;
    if (current && !current.isHalfMade && isCheckedOut(current.path)) return ok(current);

    const wish = {
      origin: folder,
      name,
      parentFolder: join(
        git.worktreesFolder(this.#needs.dataFolder, around.env.HOME),
        String(this.#needs.store.agentId),
      ),
    };
    const planned = current ? ok(current) : await git.planWorktree(wish, around);
    if (!planned.ok) return planned;
    const left = !current && this.worktree && (await git.removeWorktree(this.worktree, around));
    if (left) this.#needs.journal.note('warning', left);

    // Recorded before it exists, so that no crash leaves a worktree that nobody knows of.
    const kept = this.#keep({ ...planned.value, setUpWith: null, setUpLeft: [], isHalfMade: true });
    if (!kept.ok) return kept;
    const made = await git.makeWorktree(kept.value, around);
    if (!made.ok) return made;
    this.#needs.journal.note('info', `Working in the worktree ${kept.value.path}, on ${kept.value.branch}`);
    return this.#keep({ ...kept.value, isHalfMade: false });
  }

  #keep(worktree: KeptWorktree): Result<KeptWorktree> {
    const kept = commitNow(this.#needs.store, () => {
      writeAgentValue(this.#needs.store.database, this.#needs.store.agentId, 'worktree', worktree);
      return worktree;
    });
    if (kept.ok) this.worktree = worktree;
    this.#needs.journal.publish({ type: 'triggers', agentId: this.#needs.store.agentId });
    return kept;
  }
}
