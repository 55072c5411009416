import type { TakeOverStatus } from '../../../../shared/api/terminal.ts';
import { describeProblem, fail, messageOf, ok, type Problem, type Result } from '../../../../shared/problem.ts';
import type { Pty } from '../../process/pty.ts';
import type { Command } from '../../process/spawner.ts';
import { describeExit } from '../../process/tend.ts';
import type { AgentContext } from '../agent-context.ts';
import type { FleetParts } from '../fleet-parts.ts';
import type { Parts } from '../parts.ts';
import { recordUnseen } from '../recording/record-unseen.ts';
import { prepareCommand } from './prepare-command.ts';
import type { Screen } from './screen.ts';
import { SessionFiles } from './session-files.ts';

/** Until a window says how much room it has. */
const FIRST_SIZE = { columns: 120, rows: 32 };
const LINES_QUOTED = 3;

/** Lends an agent's conversation to a person in a terminal. The child has gone before, and returns only after. */
export class TakeOver {
  terminal: { pty: Pty; screen: Screen } | null = null;
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #fleet: FleetParts;
  #loan: { ended: AbortController; done: Promise<void>; signIn: string | null } | null = null;
  #problem: Problem | null = null;

  constructor(context: AgentContext, parts: Parts, fleet: FleetParts) {
    this.#context = context;
    this.#parts = parts;
    this.#fleet = fleet;
  }

  status(): TakeOverStatus {
    const phase = this.terminal ? 'open' : this.#loan ? 'waiting' : 'none';
    return { phase, signIn: this.#loan?.signIn ?? null, problem: this.#problem };
  }

  /** `signIn` names the MCP server that the person wants to sign in to. */
  begin(signIn: string | null): void {
    if (this.#loan) return;
    const ended = new AbortController();
    this.#problem = null;
    this.#loan = { ended, signIn, done: this.#lend(ended.signal, signIn !== null) };
    this.#announce();
  }

  /** Resolves once nothing of the terminal is left. */
  async end(): Promise<void> {
    this.#loan?.ended.abort();
    await this.#loan?.done;
  }

  async #lend(signal: AbortSignal, showServers: boolean): Promise<void> {
    const { dispatch, note, log, secrets, dataFolder, agentId } = this.#context;
    const files = new SessionFiles(dataFolder, agentId);
    dispatch({ type: 'take-over' });
    const lent = await this.#open(files, signal, showServers)
      .finally(() => files.remove())
      .catch((error: unknown) => {
        log(`The terminal failed: ${error instanceof Error ? String(error.stack) : String(error)}`);
        return fail('terminal-failed', `The terminal failed (${messageOf(error)}).`, 'Try again.');
      });
    if (!lent.ok && !signal.aborted) {
      this.#problem = { ...lent.problem, cause: secrets.hide(lent.problem.cause) };
      note('warning', describeProblem(lent.problem));
    }
    this.#loan = null;
    dispatch({ type: 'handed-back' });
    this.#announce();
  }

  async #open(files: SessionFiles, signal: AbortSignal, showServers: boolean): Promise<Result<null>> {
    const { agentId, state } = this.#context;
    const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
    const handed = this.#fleet.runners.get(agentId)?.until(({ takeOver }) => takeOver !== 'asked');
    await Promise.race([handed, aborted]);
    if (state().takeOver !== 'handed') return ok(null);
    const command = await prepareCommand(this.#context, this.#parts, { files, showServers, signal });
    if (!command.ok) return command;
    if (signal.aborted) return ok(null);

    await this.#parts.unseen.mark('terminal', command.value.env, state().conversation.sessionId);
    const stopFollowing = files.followSession((sessionId) => this.#adopt(sessionId));
    return this.#run(command.value, aborted)
      .finally(stopFollowing)
      .finally(() => this.#charge());
  }

  async #charge(): Promise<void> {
    await this.#parts.unseen.settle((unseen) => {
      this.#fleet.spend(unseen.agentId, unseen.spend.costUsd, unseen.at);
      recordUnseen(this.#context.journal, unseen);
    });
  }

  async #run(command: Command, aborted: Promise<unknown>): Promise<Result<null>> {
    const { agentId, spawner, publish, note } = this.#context;
    // xterm is large, and most launches never open a terminal.
    const { Screen } = await import('./screen.ts');
    const screen = new Screen(FIRST_SIZE.columns, FIRST_SIZE.rows, (text, offset) => {
      publish({ type: 'terminal', agentId, text, offset });
    });
    const spawned = await spawner.spawnOnPty({ ...command, ...FIRST_SIZE, onOutput: (text) => screen.write(text) });
    if (!spawned.ok) return spawned;
    const pty = spawned.value;
    this.terminal = { pty, screen };
    note('info', 'You took over the conversation in a terminal');
    this.#announce();

    const exit = await Promise.race([pty.exited, aborted.then(() => null)]);
    await pty.end();
    this.terminal = null;
    const lastWords = await screen.close(LINES_QUOTED);
    note('info', 'The conversation was handed back');
    if (exit === null || exit.code === 0) return ok(null);
    return fail(
      'terminal-ended',
      `Claude Code left the terminal with ${describeExit(exit)}. Its last words: ${lastWords || 'none'}`,
      'Take over again. If the conversation cannot be resumed, press Clear first.',
    );
  }

  #adopt(sessionId: string): void {
    // `/resume` can lead into another agent's conversation, which must keep its one writer.
    const isTaken = this.#fleet.runners.values().some(({ state }) => state.conversation.sessionId === sessionId);
    if (!isTaken) this.#context.dispatch({ type: 'session', sessionId });
  }

  #announce(): void {
    this.#context.publish({ type: 'take-over', agentId: this.#context.agentId, status: this.status() });
  }
}
