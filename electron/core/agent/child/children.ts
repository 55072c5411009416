import { inspect, isDeepStrictEqual } from 'node:util';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { fail, messageOf, ok, type Problem, type Result } from '../../../../shared/problem.ts';
import { builtInsToOffer } from '../../../../shared/scope/built-in-tools.ts';
import type { Callbacks } from '../../interfaces/calls.ts';
import type { AgentDriver, Child, ChildAccount } from '../../interfaces/driver.ts';
import type { Journal } from '../../journal/journal.ts';
import type { Servers } from '../../mcp/servers.ts';
import { describeExit } from '../../process/track.ts';
import type { Input } from '../lifecycle/inputs.ts';
import { CostMeter } from '../recording/cost-meter.ts';
import { chargeUnreported } from '../recording/record-unseen.ts';
import type { Recorder } from '../recording/recorder.ts';
import type { Turns } from '../recording/turns.ts';
import type { UnseenSpending } from '../recording/unseen-spending.ts';
import type { Launcher, Prepared, Start } from './launcher.ts';
import type { ChildOutput } from './output.ts';

export interface ChildrenNeeds {
  journal: Pick<Journal, 'log'>;
  driver: Pick<AgentDriver, 'start'>;
  launcher: Pick<Launcher, 'prepare'>;
  servers: Pick<Servers, 'attach' | 'detach'>;
  recorder: Recorder;
  turns: Turns;
  unseen: UnseenSpending;
  callbacks: Callbacks;
  newOutput: () => ChildOutput;
  definition: () => Pick<AgentDefinition, 'model' | 'tools'>;
  dispatch: (input: Input) => void;
  onAccount: (account: ChildAccount) => void;
  onExit: () => void;
}

/** One child, from the decision to start it until nothing of it is left. */
interface Life {
  prepared: Prepared | null;
  child: Child | null;
  output: ChildOutput;
  ended: AbortController;
}

/** Starts and ends one agent's children, one at a time. */
export class Children {
  readonly #needs: ChildrenNeeds;
  #life: Life | null = null;
  /** The latest that had a turn, and so has said which model its name stands for. */
  #knownModel: Life | null = null;

  constructor(needs: ChildrenNeeds) {
    this.#needs = needs;
  }

  get current(): Child | null {
    return this.#life?.child ?? null;
  }

  /** The definition's, until a child has said which model that stands for. */
  get model(): string | null {
    const asked = this.#needs.definition().model;
    const { prepared, output } = (this.#life?.output.model ? this.#life : this.#knownModel) ?? {};
    return (prepared?.launch.model === asked ? output?.model : null) ?? asked;
  }

  /** What the child is waiting for, in words. */
  get waitsFor(): string | null {
    const hook = this.#life?.child && this.#life.output.runningHook;
    return hook ? `Running its ${hook} hook` : null;
  }

  /** `folderId` is that of the folder which is at the agent's path now. */
  whyOutdated(folderId: string): string | null {
    const prepared = this.#life?.prepared;
    if (!prepared) return null;
    if (prepared.folderId !== folderId) return 'its folder was replaced';
    if (this.current?.isOutdated()) return 'your Claude settings changed';
    const builtIns = builtInsToOffer(this.#needs.definition().tools);
    return isDeepStrictEqual(builtIns, prepared.launch.builtIns) ? null : 'its built-in tools changed';
  }

  /** Resolves once nothing of the child is left. */
  async run(start: Start, hasManagedServers = false): Promise<void> {
    const { journal, dispatch, newOutput, turns, unseen } = this.#needs;
    const life: Life = { prepared: null, child: null, output: newOutput(), ended: new AbortController() };
    this.#life = life;
    const started = await this.#start(life, start, hasManagedServers).catch((error: unknown) => this.#ownFault(error));
    if (!started.ok) {
      if (!this.#isWanted(life)) this.#gone(life, 'not started');
      else this.#refused(started.problem);
      return;
    }

    const child = started.value;
    await child.finished;
    const how = describeExit(await child.process.exited);
    if (this.#life !== life) return;
    life.child = null;
    const triesAgain = child.foundManagedServers && !life.output.isReady && !hasManagedServers;
    if (!triesAgain) dispatch({ type: 'child-exited', how });
    this.#detach();
    // Nothing new may start, least of all in this conversation, while anything of the old child is left.
    await child.process.end();
    journal.log(`claude process ${String(child.process.pid)} ended (${how})`);
    if (this.#life === life) await chargeUnreported(turns, unseen);
    if (triesAgain && this.#isWanted(life)) await this.run(start, true);
    else this.#gone(life, how, start.resume !== null && life.output.startupFault !== null);
  }

  async end(): Promise<void> {
    this.#life?.ended.abort();
    const child = this.current;
    const { recorder } = this.#needs;
    if (child === null) return;
    try {
      if (recorder.progress(false).backgroundBusy) {
        // It must spend no more, and what it has spent may never be reported in a result.
        void child.interrupt();
        await recorder.catchUp();
      }
    } finally {
      await child.process.end();
    }
  }

  abandon(): void {
    this.#detach();
    this.#gone(this.#life, 'it would not end');
  }

  async #start(life: Life, start: Start, hasManagedServers: boolean): Promise<Result<Child>> {
    const { launcher, driver, callbacks, journal } = this.#needs;
    const prepared = await launcher.prepare(start, hasManagedServers, life.ended.signal);
    if (!prepared.ok) return prepared;
    if (life.ended.signal.aborted) return fail('called-off', 'The start was called off.', 'Resume the agent.');
    const { onStdout, onStderr, onMessage } = life.output;
    const child = driver.start(prepared.value.place, prepared.value.launch, {
      ...callbacks,
      onStdout,
      onStderr,
      onMessage,
    });
    if (!child.ok) return child;
    life.prepared = prepared.value;
    life.child = child.value;
    journal.log(`claude started as process ${String(child.value.process.pid)}`);
    void this.#greet(life, child.value, prepared.value)
      .catch((error: unknown) => this.#ownFault(error))
      .then((greeting) => {
        if (greeting.ok || greeting.problem.code === 'claude-ended') return;
        life.output.stderr += `\n${greeting.problem.cause}`;
        void child.value.process.end();
      });
    return child;
  }

  async #greet(life: Life, child: Child, { place, launch }: Prepared): Promise<Result<null>> {
    const { servers, recorder, dispatch, onAccount } = this.#needs;
    const greeted = await child.initialize();
    if (!greeted.ok) return greeted;
    const [account, total, attached] = await Promise.all([
      greeted.value.findAccount(),
      child.readTotal(),
      servers.attach(child, { cwd: place.cwd, hasManagedServers: launch.hasManagedServers }),
    ]);
    if (!attached.ok) return attached;
    if (life.child === null) return ok(null);
    recorder.meter = new CostMeter(() => child.readTotal(), total);
    onAccount(account);
    life.output.isReady = true;
    dispatch({ type: 'child-ready' });
    return ok(null);
  }

  #isWanted(life: Life): boolean {
    return this.#life === life && !life.ended.signal.aborted;
  }

  #refused(problem: Problem): void {
    this.#life = null;
    this.#tidy(this.#needs.onExit);
    this.#needs.dispatch({ type: 'child-refused', hold: { until: null, ...problem } });
  }

  #detach(): void {
    this.#tidy(() => this.#needs.servers.detach());
    this.#tidy(this.#needs.onExit);
  }

  #gone(life: Life | null, how: string, resumeFailed = false): void {
    const { turns, recorder, unseen, dispatch } = this.#needs;
    if (this.#life !== life) return;
    this.#life = null;
    if (life) life.output.isIgnored = true;
    if (life?.output.model) this.#knownModel = life;
    unseen.forget();
    const reachedModel = turns.own?.reachedModel ?? false;
    this.#tidy(() => recorder.childGone());
    const stderr = life?.output.startupFault ?? life?.output.stderr.trim() ?? '';
    dispatch({ type: 'child-gone', how, stderr, resumeFailed, reachedModel });
  }

  /** Stop and Quit wait for the child's end, so no failure may keep that from being reported. */
  #tidy(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#needs.journal.log(`Could not tidy up after claude: ${inspect(error)}`);
    }
  }

  #ownFault(error: unknown): Result<never> {
    this.#needs.journal.log(`Could not start claude: ${inspect(error)}`);
    const cause = `Tickwork could not start claude (${messageOf(error)}).`;
    return fail('start-failed', cause, 'See tickwork.log in the data folder.');
  }
}
