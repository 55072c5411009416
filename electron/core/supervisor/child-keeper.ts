import { inspect } from 'node:util';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import type { Payer } from '../../../shared/status.ts';
import { childArguments, childVariables, type LaunchOptions, tellsOfManagedServers } from '../claude/arguments.ts';
import { type ChildHost, ClaudeChild } from '../claude/claude-child.ts';
import { locateClaude } from '../claude/locate.ts';
import type { ChildMessage } from '../claude/messages.ts';
import { accountKey, payerOf } from '../claude/payer.ts';
import type { Command } from '../process/spawner.ts';
import { describeExit } from '../process/tend.ts';
import type { AgentContext } from './agent-context.ts';
import { identifyFolder } from './folder.ts';
import type { Parts } from './parts.ts';
import { CostMeter } from './recording/cost-meter.ts';
import { chargeUnreported } from './recording/record-unseen.ts';

/** Enough for a stack trace. */
const STDERR_KEPT = 2000;

type Start = Pick<LaunchOptions, 'resume' | 'fork'>;

/** One child, from the decision to start it until nothing of it is left. */
interface Life {
  child: ClaudeChild | null;
  ended: AbortController;
  isReady: boolean;
  stderr: string;
  /** A result before it was ready is the CLI's way to say that it cannot resume. */
  startupFault: string | null;
  folderId: string;
  /** By their ids. */
  runningHooks: Map<string, string>;
}

/** Starts and ends one agent's children, one at a time. */
export class ChildKeeper {
  /** Of the latest child. */
  account: { key: string; payer: Payer } | null = null;
  /** Of the latest child: an administrator decides its servers. */
  hasManagedServers = false;
  readonly #context: AgentContext;
  readonly #parts: Parts;
  #life: Life | null = null;
  #resolvedModel: { asked: string | null; id: string } | null = null;

  constructor(context: AgentContext, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  get child(): ClaudeChild | null {
    return this.#life?.child ?? null;
  }

  /** The definition's, until a child has said which model that stands for. */
  get model(): string | null {
    const asked = this.#context.agent().definition.model;
    return this.#resolvedModel?.asked === asked ? this.#resolvedModel.id : asked;
  }

  /** Whether the child is in the folder that is at this path now. */
  isIn(folderId: string): boolean {
    return this.#life === null || this.#life.folderId === folderId;
  }

  runningHook(): string | null {
    const [name] = this.#life?.child ? this.#life.runningHooks.values() : [];
    return name === undefined ? null : `Running its ${name} hook`;
  }

  async run(start: Start, hasManagedServers = false): Promise<void> {
    const { dispatch, log } = this.#context;
    const life: Life = {
      child: null,
      ended: new AbortController(),
      isReady: false,
      stderr: '',
      startupFault: null,
      folderId: '',
      runningHooks: new Map(),
    };
    this.#life = life;
    this.hasManagedServers = hasManagedServers;
    const command = await this.#prepare(life, start).catch((error: unknown) => this.#ownFault(error));
    if (life.ended.signal.aborted) {
      this.#gone(life, 'not started');
      return;
    }
    if (!command.ok) {
      this.#life = null;
      dispatch({ type: 'child-refused', hold: { until: null, ...command.problem } });
      return;
    }

    const child = new ClaudeChild(this.#context.spawner.spawn(command.value), this.#host(life));
    life.child = child;
    log(`claude started as process ${String(child.process.pid)}`);
    void this.#greet(life, child, command.value)
      .catch((error: unknown) => this.#ownFault(error))
      .then((greeting) => {
        if (!greeting.ok && greeting.problem.code !== 'claude-ended') {
          life.stderr += `\n${this.#context.secrets.hide(greeting.problem.cause)}`;
          void child.process.end();
        }
      });

    await child.finished;
    const how = describeExit(await child.process.exited);
    if (this.#life !== life) return;
    life.child = null;
    const triesAgain = !life.isReady && !hasManagedServers && tellsOfManagedServers(life.stderr);
    if (!triesAgain) dispatch({ type: 'child-exited', how });
    this.#tidy(() => this.#parts.tooling.detach());
    // Nothing new may start, least of all in this conversation, while anything of the old child is left.
    await child.process.end();
    log(`claude process ${String(child.process.pid)} ended (${how})`);
    if (this.#life === life) await chargeUnreported(this.#parts.turns, this.#parts.unseen);
    if (triesAgain && this.#isWanted(life)) await this.run(start, true);
    else this.#gone(life, how, start.resume !== null && life.startupFault !== null);
  }

  async end(): Promise<void> {
    this.#life?.ended.abort();
    const { child } = this;
    const { recorder } = this.#parts;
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
    this.#tidy(() => this.#parts.tooling.detach());
    this.#gone(this.#life, 'it would not end');
  }

  #isWanted(life: Life): boolean {
    return this.#life === life && !life.ended.signal.aborted;
  }

  #gone(life: Life | null, how: string, resumeFailed = false): void {
    if (this.#life !== life) return;
    this.#life = null;
    this.#parts.unseen.forget();
    const reachedModel = this.#parts.turns.own?.reachedModel ?? false;
    this.#tidy(() => this.#parts.recorder.childGone());
    const stderr = life?.startupFault ?? life?.stderr.trim() ?? '';
    this.#context.dispatch({ type: 'child-gone', how, stderr, resumeFailed, reachedModel });
  }

  /** Stop and Quit wait for the child's end, so no failure may keep that from being reported. */
  #tidy(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#context.log(`Could not tidy up after claude: ${inspect(error)}`);
    }
  }

  async #prepare(life: Life, { resume, fork }: Start): Promise<Result<Command>> {
    const { spawner, settings, agent } = this.#context;
    const place = await this.#parts.workplace.prepare(life.ended.signal);
    if (!place.ok) return place;
    const { cwd, env } = place.value;
    const claude = await locateClaude({
      env: await this.#context.baseEnv(),
      manualPath: settings().claudePath,
      spawner,
    });
    if (!claude.ok) return claude;
    const launch = this.#parts.tooling.prepare(place.value);
    if (!launch.ok) return launch;
    const folder = identifyFolder(cwd);
    if (!folder.ok) return folder;
    life.folderId = folder.value;
    await this.#parts.unseen.mark('child', env, fork ? null : resume);
    const { model, fallbackModel } = agent().definition;
    const { hasManagedServers } = this;
    const args = childArguments({ ...launch.value.options, resume, fork, model, fallbackModel, hasManagedServers });
    return ok({ file: claude.value.path, args, cwd, env: { ...childVariables(env), ...launch.value.variables } });
  }

  async #greet(life: Life, child: ClaudeChild, command: Command): Promise<Result<null>> {
    const { spawner, dispatch } = this.#context;
    const account = await child.initialize();
    if (!account.ok) return account;
    const [payer, total, attached] = await Promise.all([
      payerOf(account.value, { spawner, command }),
      child.readTotal(),
      this.#parts.tooling.attach(child, this.hasManagedServers),
    ]);
    if (!attached.ok) return attached;
    if (life.child === null) return ok(null);
    this.#parts.recorder.meter = new CostMeter(() => child.readTotal(), total);
    this.#tellPayer(payer);
    this.account = { key: accountKey(command.env, account.value), payer };
    life.isReady = true;
    dispatch({ type: 'child-ready' });
    return ok(null);
  }

  /** A window shows the payer all the time; a terminal is told once. */
  #tellPayer(payer: Payer): void {
    const { note, attended } = this.#context;
    if (payer.label === this.account?.payer.label || payer.kind === 'nobody') return;
    if (attended && this.account === null) return;
    if (payer.overridesLogin) note('warning', `Billed to an ${payer.label}, which overrides your subscription login`);
    else note('info', `Billed to: ${payer.label}`);
  }

  #host(life: Life): ChildHost {
    const { secrets, publish, isRawWatched, agentId } = this.#context;
    const { recorder, raw, tooling, waking } = this.#parts;
    const asked = this.#context.agent().definition.model;
    const publishLastLine = (): string => {
      const line = raw.last();
      if (line) publish({ type: 'raw', agentId, line });
      return line?.text ?? '';
    };
    return {
      ...tooling.callbacks(),
      serveMcp: (_server, message) => Promise.resolve(waking.serve(message)),
      onStdout: (text) => {
        raw.add('stdout', text);
        if (isRawWatched(agentId)) publishLastLine();
      },
      onStderr: (text) => {
        raw.add('stderr', text);
        const shown = publishLastLine();
        life.stderr = `${life.stderr}\n${shown}`.slice(-STDERR_KEPT);
        if (life.isReady) recorder.stderr(shown);
      },
      onMessage: (message) => {
        if (message.type === 'init') this.#resolvedModel = { asked, id: message.event.model };
        if (this.#life !== life) return;
        if (message.type === 'hook') this.#hookChanged(life, message);
        if (life.isReady) recorder.receive(message);
        else if (message.type === 'result' && message.fault) life.startupFault = secrets.hide(message.fault.message);
        else if (message.type === 'event' && message.event.type === 'task') recorder.receive(message);
      },
    };
  }

  #hookChanged({ runningHooks }: Life, { id, name, isRunning }: Extract<ChildMessage, { type: 'hook' }>): void {
    if (isRunning) runningHooks.set(id, name);
    else runningHooks.delete(id);
    // After the recorder has heard of it, or the hook's whole time would count as silence.
    queueMicrotask(() => this.#context.dispatch({ type: 'poke' }));
  }

  #ownFault(error: unknown): Result<never> {
    const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
    this.#context.log(`Could not start claude: ${detail}`);
    return fail(
      'start-failed',
      `Tickwork could not start claude (${detail.split('\n')[0] ?? ''}).`,
      'See tickwork.log in the data folder.',
    );
  }
}
