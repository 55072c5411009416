import { aborted } from 'node:util';
import type { MergeReport, MergeStatus, MergeTask } from '../../../shared/api/merge.ts';
import { CUT_OFF, describeMerge, describeUpdate } from '../../../shared/merge-words.ts';
import { fail, type Failure, type Problem, type Result } from '../../../shared/problem.ts';
import type { GitSurroundings } from '../git/git.ts';
import type { Journal } from '../journal/journal.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import { readAgentValue, writeAgentValue } from '../store/agent-values.ts';
import { mergeWork } from './merge-work.ts';
import { countCommits, outlookOf, planMerge } from './plan.ts';
import { canOpenPullRequest, openPullRequest } from './pull-request.ts';
import { attempt, Refusal } from './refusal.ts';
import { prepareResolution } from './resolution.ts';
import { openSides, type Sides } from './sides.ts';
import { updateWorktree } from './update-worktree.ts';

export interface MergerNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'publish'>;
  dataFolder: string;
  spawner: GitSurroundings['spawner'];
  /** The user's own variables. The agent's could name a program for git to run. */
  baseEnv: () => Promise<Record<string, string>>;
  definition: () => { name: string; folder: string };
  worktree: () => { path: string; branch: string } | null;
  /** Resolves once no turn, gate, check or set-up runs. None may begin while `isBusy`. */
  untilIdle: () => Promise<void>;
  /** What is written in the worktree meanwhile counts as no turn's work. */
  unseen: <Value>(work: () => Promise<Value>) => Promise<Value>;
  /** Why it cannot take a message. */
  refusal: () => Problem | null;
  say: (text: string) => void;
  /** `isBusy` has changed. */
  onChange: () => void;
}

/** Moves work between one agent's worktree and the user's branch: one task at a time, and between turns. */
export class Merger {
  readonly #needs: MergerNeeds;
  readonly #tasks: MergeTask[] = [];
  #line: Promise<unknown> = Promise.resolve();

  constructor(needs: MergerNeeds) {
    this.#needs = needs;
  }

  get isBusy(): boolean {
    return this.#tasks.length > 0;
  }

  warnings(): Problem[] {
    return !this.isBusy && this.#isHalfWritten() ? [CUT_OFF] : [];
  }

  status(): Promise<Result<MergeStatus>> {
    return this.#withSides(async (sides, around) => {
      const [plan, counts, canOpen] = await Promise.all([
        planMerge(sides, this.#isHalfWritten()),
        countCommits(sides),
        canOpenPullRequest(sides.user, around),
      ]);
      return {
        ...outlookOf(sides, plan),
        ...counts,
        uncommitted: plan.work.edits.length,
        canOpenPullRequest: canOpen,
        isCutOff: this.warnings().length > 0,
        task: this.#tasks[0] ?? null,
      };
    });
  }

  merge(squash: boolean, withdrawn?: AbortSignal): Promise<Result<MergeReport>> {
    return this.#betweenTurns(squash ? 'squash' : 'merge', withdrawn, async (sides) => {
      const report = await mergeWork(sides, {
        agentName: this.#needs.definition().name,
        squash,
        isResuming: this.#isHalfWritten(),
        setWriting: (isWriting) => this.#setHalfWritten(isWriting),
      });
      return this.#noted(report, describeMerge);
    });
  }

  update(withdrawn?: AbortSignal): Promise<Result<MergeReport>> {
    return this.#betweenTurns('update', withdrawn, async (sides) =>
      this.#noted(await updateWorktree(sides, this.#needs.definition().name), describeUpdate),
    );
  }

  askToResolve(withdrawn?: AbortSignal): Promise<Result<{ files: string[] }>> {
    return this.#betweenTurns('resolve', withdrawn, async (sides) => {
      const { name } = this.#needs.definition();
      const refusal = this.#needs.refusal();
      if (refusal) throw new Refusal(refusal.code, `${name} cannot take a message. ${refusal.cause}`, refusal.remedy);
      const { files, message } = await prepareResolution(sides, name);
      this.#needs.say(message);
      return { files };
    });
  }

  openPullRequest(withdrawn?: AbortSignal): Promise<Result<{ url: string }>> {
    const { definition, dataFolder, journal } = this.#needs;
    return this.#betweenTurns('pull-request', withdrawn, async (sides, around) => {
      const url = await openPullRequest(sides, { agentName: definition().name, neutralFolder: dataFolder }, around);
      journal.note('info', `Pushed ${sides.agent.branch} for the pull request ${url}`);
      return { url };
    });
  }

  /** Git is not to be ended half way through the user's files. */
  async close(): Promise<void> {
    await this.#line;
  }

  #betweenTurns<Value>(
    task: MergeTask,
    withdrawn: AbortSignal | undefined,
    work: (sides: Sides, around: GitSurroundings) => Promise<Value>,
  ): Promise<Result<Value>> {
    const run = async (): Promise<Result<Value>> => {
      try {
        if (this.#needs.worktree() === null) return this.#noWorktree();
        await Promise.race([this.#needs.untilIdle(), ...(withdrawn ? [aborted(withdrawn, this)] : [])]);
        if (withdrawn?.aborted)
          return fail('withdrawn', 'The merge was withdrawn when the connection ended.', 'Ask for it again.');
        return await this.#needs.unseen(() => this.#withSides(work));
      } finally {
        this.#tasks.shift();
        this.#announce();
      }
    };
    this.#tasks.push(task);
    this.#announce();
    const done = this.#line.then(run);
    this.#line = Promise.allSettled([done]);
    return done;
  }

  async #withSides<Value>(work: (sides: Sides, around: GitSurroundings) => Promise<Value>): Promise<Result<Value>> {
    const { spawner, baseEnv, definition } = this.#needs;
    const worktree = this.#needs.worktree();
    if (worktree === null) return this.#noWorktree();
    const around = { spawner, env: await baseEnv() };
    return attempt(async () => work(await openSides(definition().folder, worktree, around), around));
  }

  #noWorktree(): Failure {
    const cause = `${this.#needs.definition().name} has no worktree, so there is nothing to merge.`;
    return fail('no-worktree', cause, 'An agent with `"worktree": true` gets one when it starts.');
  }

  #noted(report: MergeReport, describe: (report: MergeReport) => string): MergeReport {
    if (report.commit !== null) this.#needs.journal.note('info', describe(report));
    for (const warning of report.warnings) this.#needs.journal.note('warning', warning);
    return report;
  }

  #announce(): void {
    this.#needs.journal.publish({ type: 'triggers', agentId: this.#needs.store.agentId });
    this.#needs.onChange();
  }

  #isHalfWritten(): boolean {
    return readAgentValue(this.#needs.store.database, this.#needs.store.agentId, 'isMergeHalfWritten') === true;
  }

  #setHalfWritten(value: boolean): void {
    const { store } = this.#needs;
    const saved = commitNow(store, () => writeAgentValue(store.database, store.agentId, 'isMergeHalfWritten', value));
    if (value && !saved.ok) throw new Refusal(saved.problem.code, saved.problem.cause, saved.problem.remedy);
  }
}
