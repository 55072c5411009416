import type { UndoReport, UndoRequest } from '../../../shared/api/changes.ts';
import { MINUTE_MS } from '../../../shared/duration.ts';
import { type Entry, totalTokens } from '../../../shared/ledger.ts';
import { fail, type Result } from '../../../shared/problem.ts';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import type { Briefing } from '../briefing/briefing.ts';
import { realPath } from '../files/real-path.ts';
import type { CallAnswer } from '../interfaces/calls.ts';
import type { ComingTurn, StepAfter, StepBefore, TickStage } from '../interfaces/tick-stage.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { dropOpenOwnWrites } from '../store/own-writes.ts';
import { lastChangingEntry } from '../store/turn-changes.ts';
import { listUntoldUndos, setToldState, type UndoRow } from '../store/undos.ts';
import type { Diffs } from './diff/diffs.ts';
import { type DifferingPath, digestWithout, listPathsBetween } from './diff/states.ts';
import type { Review } from './review.ts';
import type { SnapshotStore } from './snapshots/snapshot-store.ts';
import type { Stretches, TurnStates } from './stretches.ts';
import { attempt } from './trouble.ts';
import type { TurnFollower } from './turn-follower.ts';
import { tellAgent } from './undo/undo-record.ts';
import type { UndoRunner } from './undo/undo-runner.ts';
import type { Undoer } from './undo/undoer.ts';

interface Needs {
  store: AgentStore;
  snapshots: SnapshotStore;
  stretches: Pick<Stretches, 'latest' | 'recover' | 'isPrivate'>;
  follower: TurnFollower;
  undoer: Undoer;
  runner: Pick<UndoRunner, 'finishCutOff'>;
  diffs: Diffs;
  review: Review;
  cwd: () => string;
  /** For work that nobody waits to hear of. A failure is logged. */
  inLine: (work: () => Promise<void>) => Promise<void>;
  tidy: () => Promise<void>;
}

const STEP_TIMEOUT_MS = 10 * MINUTE_MS;
const WITHDRAWN = fail(
  'withdrawn',
  'The undo was withdrawn when the connection ended, and nothing was changed.',
  'Ask for it again.',
);

/** What one agent does to its files. As a stage it takes the snapshots around each turn, and keeps undos between turns. */
export class Changes implements TickStage {
  readonly diffs: Diffs;
  readonly review: Review;
  /** Frees what the history no longer needs. */
  readonly tidy: () => Promise<void>;
  readonly #needs: Needs;
  /** The running turn: what it was told, and the undos that wait for its end. */
  #turn: { told: UndoRow[]; waiting: (() => void)[] } | null = null;
  readonly #undos = new Set<Promise<unknown>>();
  #recovered: Promise<void> | null = null;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.diffs = needs.diffs;
    this.review = needs.review;
    this.tidy = needs.tidy;
  }

  before(): StepBefore | null {
    if (this.#undos.size === 0) return null;
    return { doing: 'Undoing', timeoutMs: STEP_TIMEOUT_MS, run: () => Promise.all(this.#undos).then(() => null) };
  }

  tell({ kind }: ComingTurn): Briefing {
    if (kind === 'compact') return {};
    const { database, agentId } = this.#needs.store;
    const beingTold = new Set(this.#turn?.told.map(({ id }) => id));
    const untold = listUntoldUndos(database, agentId).filter(({ id }) => !beingTold.has(id));
    return { undos: untold.map(tellAgent) };
  }

  /** The snapshot is taken beside the first request to the model, so the turn starts no later for it. */
  begin(turn: Entry): void {
    if (turn.kind === 'compact') return;
    const { store, follower } = this.#needs;
    this.#turn = { told: listUntoldUndos(store.database, store.agentId), waiting: [] };
    // Later, it would take this turn for one that was cut off.
    void this.recover();
    void follower.set('own', turn.id);
  }

  after(turn: Entry): StepAfter | null {
    const { follower } = this.#needs;
    if (!follower.isFollowing(turn.id)) return null;
    return {
      doing: 'Taking a snapshot',
      timeoutMs: STEP_TIMEOUT_MS,
      run: (verdict) => follower.set('own', null).then(() => verdict),
    };
  }

  ended(turn: Entry): void {
    const { store, follower } = this.#needs;
    const { told = [], waiting = [] } = this.#turn ?? {};
    this.#turn = null;
    void follower.set('own', null);
    // One that never reached the model has learned nothing.
    if (totalTokens(turn.tokens) > 0) for (const row of told) store.writes.add(() => setToldState(store.database, row));
    if (told.length > 0) store.writes.flush();
    for (const start of waiting) start();
  }

  /** With null, it has ended. */
  backgroundTurn(turn: Entry | null): void {
    void this.recover();
    void this.#needs.follower.set('background', turn?.id ?? null);
  }

  /** Holds back the answer to a call that may write, until the snapshot before it is taken. */
  async onceReady(tool: string, answer: CallAnswer): Promise<CallAnswer> {
    if (answer.allow && findBuiltIn(tool)?.effect !== 'reads') await this.#needs.follower.ready();
    return answer;
  }

  isPrivate(path: string): boolean {
    return this.#needs.stretches.isPrivate(path);
  }

  previewUndo(request: UndoRequest): Promise<Result<UndoReport>> {
    return this.#inLine(() => this.#needs.undoer.preview(request));
  }

  async undo(request: UndoRequest, withdrawn?: AbortSignal): Promise<Result<UndoReport>> {
    const { store, undoer } = this.#needs;
    // With no supervisor up, the last turn may be one that a kill cut off.
    if (this.#recovered === null) await this.recover();
    // The running turn may yet become the last that changed a file, and it is not the one that was meant.
    const entryId = request.entryId ?? lastChangingEntry(store.database, store.agentId) ?? undefined;
    return this.#betweenTurns(() => undoer.undo({ ...request, entryId }, 'The user'), withdrawn);
  }

  redo(entryId: number | undefined, withdrawn?: AbortSignal): Promise<Result<UndoReport>> {
    return this.#betweenTurns(() => this.#needs.undoer.redo(entryId), withdrawn);
  }

  /** For a later stage of that turn, which `undo` would wait for. `by` begins the sentence that the agent is told. */
  undoRunning(turn: Entry, by: string): Promise<Result<UndoReport>> {
    return this.#aloneInFolder(() => this.#needs.undoer.undo({ entryId: turn.id, andLater: false, force: false }, by));
  }

  /** Takes back `undoRunning`. */
  redoRunning(turn: Entry): Promise<Result<UndoReport>> {
    return this.#aloneInFolder(() => this.#needs.undoer.redo(turn.id));
  }

  /** For a later stage of that turn. Null where it has no snapshots. */
  statesOf(turn: Entry): TurnStates | null {
    const { latest } = this.#needs.stretches;
    return latest?.entryId === turn.id ? latest : null;
  }

  /** Equal for equal files. Between turns it is what a turn that began now would have as its `before`. */
  currentState(): Promise<Result<string>> {
    const { snapshots, follower, cwd } = this.#needs;
    return follower.pause(() =>
      this.#inLine(async () => (await (await snapshots.cameraFor(realPath(cwd()))).takeOpening()).tree),
    );
  }

  /** The files that differ between two states. */
  pathsBetween(from: string, to: string): Promise<Result<DifferingPath[]>> {
    const { snapshots, cwd } = this.#needs;
    return this.#inLine(async () => {
      const { ignored } = await (await snapshots.cameraFor(realPath(cwd()))).take();
      return listPathsBetween(snapshots.git, [from, to], ignored);
    });
  }

  stateWithout(state: string, paths: Set<string>): Promise<Result<string>> {
    return this.#inLine(() => digestWithout(this.#needs.snapshots.git, state, paths));
  }

  /** What is written in the folder meanwhile is in no turn's diff. */
  unseen<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.#needs.follower.pause(work);
  }

  /** As `unseen`, and never at the same time as an undo or a snapshot. */
  unseenAndAlone<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.unseen(() => this.#needs.snapshots.inLine(work));
  }

  /** Once, and only by the owner of the data folder: finishes the turn's diff or the undo that a kill cut off. */
  recover(): Promise<void> {
    const { store, stretches, runner } = this.#needs;
    return (this.#recovered ??= this.#needs.inLine(async () => {
      store.writes.add(() => dropOpenOwnWrites(store.database, store.agentId));
      await stretches.recover();
      await runner.finishCutOff();
    }));
  }

  async close(): Promise<void> {
    await Promise.all(this.#undos);
    await this.#needs.snapshots.caughtUp();
  }

  /** When the agent is being deleted. */
  remove(): Promise<void> {
    return this.#needs.snapshots.remove();
  }

  #betweenTurns(work: () => Promise<UndoReport>, withdrawn?: AbortSignal): Promise<Result<UndoReport>> {
    const turn = this.#turn;
    if (turn === null) return this.#aloneInFolder(work);
    // Started by `ended` itself, so that a tick that is already due cannot slip in first.
    return new Promise((resolve) => {
      withdrawn?.addEventListener('abort', () => resolve(WITHDRAWN), { once: true });
      turn.waiting.push(() => resolve(withdrawn?.aborted ? WITHDRAWN : this.#aloneInFolder(work)));
    });
  }

  #aloneInFolder(work: () => Promise<UndoReport>): Promise<Result<UndoReport>> {
    const undo = this.#needs.follower.pause(() => this.#inLine(work)).finally(() => this.#undos.delete(undo));
    this.#undos.add(undo);
    return undo;
  }

  #inLine<Value>(work: () => Promise<Value>): Promise<Result<Value>> {
    return attempt(async () => {
      await this.recover();
      return this.#needs.snapshots.inLine(work);
    });
  }
}
