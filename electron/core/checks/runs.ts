import type { CommandRun } from '../../../shared/checks.ts';
import { SECOND_MS } from '../../../shared/duration.ts';
import { describeProblem } from '../../../shared/problem.ts';
import type { OwnCommand } from '../interfaces/trigger-source.ts';
import type { CommandOptions, CommandResult, Place, Workplace } from '../interfaces/workplace.ts';
import type { Files } from './files.ts';
import { type Judged, notRun, runAndJudge } from './judge-run.ts';

export interface RunsNeeds {
  workplace: Pick<Workplace, 'enter'>;
  files: Pick<Files, 'state' | 'between' | 'unseen'>;
  mask: (text: string) => string;
  /** Runs it so that what it writes wakes nobody. */
  runOwn: (command: OwnCommand) => Promise<void>;
}

export interface RunRequest extends CommandOptions {
  command: string;
  signal: AbortSignal;
  /**
   * Which earlier run on the same files will do. A gate and `until` may look past the files, so each takes a run only
   * once, and only one that came after the model's latest turn.
   */
  accepts: 'none' | 'any' | 'gate' | 'until';
}

export interface Outcome {
  run: CommandRun;
  /** The files that it speaks for. */
  state: string | null;
  /** They changed while it ran, and perhaps not by its doing. */
  isOvertaken?: boolean;
}

interface Latest extends Outcome {
  raw: CommandResult;
  timeoutMs: number;
  endedAt: number;
  usedUpBy: Set<RunRequest['accepts']>;
}

/** Without snapshots, only a run that has just ended is known to be of the same files. */
const JUST_NOW_MS = SECOND_MS;
const SOURCE_CODE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kt|scala|swift|cs|c|cc|cpp|h|hpp|exs?|dart|lua|sh|sql)$/;

/** Runs an agent's check and `until` one at a time, and no command twice where once will do. */
export class Runs {
  readonly #needs: RunsNeeds;
  readonly #latest = new Map<string, Latest>();
  /** What changed during the last run of each command. */
  readonly #written = new Map<string, Set<string>>();
  #line: Promise<unknown> = Promise.resolve();

  constructor(needs: RunsNeeds) {
    this.#needs = needs;
  }

  async run(request: RunRequest): Promise<Outcome> {
    const { command, signal } = request;
    if (signal.aborted) return { run: notRun(command, 'was cut short'), state: null };
    const place = await this.#needs.workplace.enter(signal);
    if (place.ok) return this.#inLine(place.value, request);
    return { run: notRun(command, `could not start: ${describeProblem(place.problem)}`), state: null };
  }

  async runAsGate(place: Place, command: string, options: CommandOptions): Promise<CommandResult> {
    const signal = options.signal ?? new AbortController().signal;
    return (await this.#inLine(place, { ...options, signal, command, accepts: 'gate' })).raw;
  }

  /** The files that the last run of this command speaks for by now. */
  stateOf(command: string): string | null {
    return this.#latest.get(command)?.state ?? null;
  }

  /** The files that seem to be the commands' own. */
  written(): Set<string> {
    return new Set([...this.#written.values()].flatMap((paths) => [...paths]));
  }

  turnBegan(): void {
    for (const latest of this.#latest.values()) latest.usedUpBy = new Set(['gate', 'until']);
    this.forgetUnplaced();
  }

  forgetUnplaced(): void {
    for (const [command, { state }] of this.#latest) if (state === null) this.#latest.delete(command);
  }

  forget(): void {
    this.#latest.clear();
  }

  /** Resolves once nothing that it started is left. */
  async ended(): Promise<void> {
    await this.#line;
  }

  /** A run that was cancelled may still be ending. */
  #inLine(place: Place, request: RunRequest): Promise<Latest> {
    const done = this.#line.then(() => this.#reuseOrRun(place, request));
    this.#line = done.catch(() => undefined);
    return done;
  }

  async #reuseOrRun(place: Place, request: RunRequest): Promise<Latest> {
    const { files } = this.#needs;
    const { command, accepts, timeoutMs, signal } = request;
    const before = await files.state();
    const known = this.#latest.get(command);
    if (known?.state === before && willDo(known, request)) {
      if (accepts !== 'any') known.usedUpBy.add(accepts);
      return known;
    }
    const ran = await files.unseen(() => this.#runQuietly(place, request));
    const left = signal.aborted ? { state: before } : await this.#followOwnWrites(command, before);
    const latest = { ...ran, ...left, timeoutMs, endedAt: performance.now(), usedUpBy: new Set([accepts]) };
    this.#latest.set(command, latest);
    return latest;
  }

  async #runQuietly(place: Place, { command, timeoutMs, signal, onOutput }: RunRequest): Promise<Judged> {
    const { runOwn, mask } = this.#needs;
    const first = Promise.withResolvers<Judged>();
    await runOwn({
      line: command,
      run: async () => first.resolve(await runAndJudge(place, command, { timeoutMs, signal, onOutput, mask })),
      runAgain: async () => {
        // The time-out is for both runs.
        const leftMs = timeoutMs - (await first.promise).run.durationMs;
        if (signal.aborted || leftMs <= 0) return false;
        return !(await place.runCommand(command, { timeoutMs: leftMs, signal })).aborted;
      },
    });
    return first.promise;
  }

  /**
   * A report that the command writes makes no run out of date, but an edit that a person made meanwhile does. Nothing
   * says who wrote a file, so it counts as the command's if it is ignored, new, or also changed during the run before.
   * Source code that is not ignored never does: where a build wrote it, a second run leaves it as it is.
   */
  async #followOwnWrites(command: string, before: string | null): Promise<Omit<Outcome, 'run'>> {
    const after = before && (await this.#needs.files.state());
    if (after === before) this.#written.delete(command);
    if (before === null || after === null || after === before) return { state: before };
    const changed = await this.#needs.files.between(before, after);
    if (changed === null) return { state: before, isOvertaken: true };
    const written = this.written();
    this.#written.set(command, new Set(changed.map(({ path }) => path)));
    const isOvertaken = changed.some(
      ({ path, existedBefore, isIgnored }) =>
        !isIgnored && (SOURCE_CODE.test(path) || (existedBefore && !written.has(path))),
    );
    if (isOvertaken) return { state: before, isOvertaken };
    for (const latest of this.#latest.values()) if (latest.state === before) latest.state = after;
    return { state: after };
  }
}

function willDo(known: Latest, { accepts, timeoutMs }: RunRequest): boolean {
  if (accepts === 'none' || (accepts !== 'any' && known.usedUpBy.has(accepts))) return false;
  if (known.state === null && performance.now() - known.endedAt > JUST_NOW_MS) return false;
  // Any other obstacle may be gone by now, and is quick to meet again.
  return known.run.result !== 'not-run' || (known.raw.timedOut && known.timeoutMs >= timeoutMs);
}
