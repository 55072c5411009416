import { inspect } from 'node:util';
import type { TakeOverStatus } from '../../../shared/api/terminal.ts';
import { describeProblem, fail, messageOf, ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { OpenTerminal, TerminalLaunch } from '../interfaces/driver.ts';
import type { Journal } from '../journal/journal.ts';
import type { Pty } from '../process/pty.ts';
import { describeExit } from '../process/track.ts';
import type { Screen } from './screen.ts';

/** Until a window says how much room it has. */
const FIRST_SIZE = { columns: 120, rows: 32 };
const LINES_QUOTED = 3;

export type TerminalOptions = Pick<TerminalLaunch, 'columns' | 'rows' | 'onOutput' | 'showServers'>;

export interface TakeOverNeeds {
  agentId: number;
  journal: Pick<Journal, 'note' | 'log' | 'publish'>;
  /** Resolves once the running turn has ended and the child has gone. */
  borrow: () => Promise<void>;
  giveBack: () => void;
  open: (options: TerminalOptions, signal: AbortSignal) => Promise<Result<OpenTerminal | null>>;
  /** Enters what the person has spent in the ledger. */
  charge: () => Promise<void>;
}

/** Lends an agent's conversation to a person in a terminal. The child has gone before, and returns only after. */
export class TakeOver {
  terminal: { pty: Pty; screen: Screen } | null = null;
  readonly #needs: TakeOverNeeds;
  #loan: { ended: AbortController; done: Promise<void>; signIn: string | null } | null = null;
  #problem: Problem | null = null;

  constructor(needs: TakeOverNeeds) {
    this.#needs = needs;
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
    const { journal, giveBack } = this.#needs;
    const lent = await this.#open(signal, showServers).catch((error: unknown) => {
      journal.log(`The terminal failed: ${inspect(error)}`);
      return fail('terminal-failed', `The terminal failed (${messageOf(error)}).`, 'Try again.');
    });
    if (!lent.ok && !signal.aborted) {
      this.#problem = lent.problem;
      journal.note('warning', describeProblem(lent.problem));
    }
    this.#loan = null;
    giveBack();
    this.#announce();
  }

  async #open(signal: AbortSignal, showServers: boolean): Promise<Result<null>> {
    const { agentId, journal, borrow, open, charge } = this.#needs;
    const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
    await Promise.race([borrow(), aborted]);
    if (signal.aborted) return ok(null);
    // xterm is large, and most launches never open a terminal.
    const screens = await import('./screen.ts');
    const screen = new screens.Screen(FIRST_SIZE.columns, FIRST_SIZE.rows, (text, offset) => {
      journal.publish({ type: 'terminal', agentId, text, offset });
    });
    const opened = await open({ ...FIRST_SIZE, showServers, onOutput: (text) => screen.write(text) }, signal);
    if (!opened.ok) return opened;
    if (opened.value === null) return ok(null);
    return this.#use(opened.value.pty, screen, aborted).finally(opened.value.close).finally(charge);
  }

  async #use(pty: Pty, screen: Screen, aborted: Promise<unknown>): Promise<Result<null>> {
    const { journal } = this.#needs;
    this.terminal = { pty, screen };
    journal.note('info', 'You took over the conversation in a terminal');
    this.#announce();
    const exit = await Promise.race([pty.exited, aborted.then(() => null)]);
    await pty.end();
    this.terminal = null;
    const lastLines = await screen.close(LINES_QUOTED);
    journal.note('info', 'The conversation was handed back');
    if (exit === null || exit.code === 0) return ok(null);
    return fail(
      'terminal-ended',
      `Claude Code quit with ${describeExit(exit)}. ${lastLines ? `The terminal last showed: ${lastLines}` : 'It printed nothing.'}`,
      'Take over again. If the conversation cannot be resumed, press Clear first.',
    );
  }

  #announce(): void {
    const { journal, agentId } = this.#needs;
    journal.publish({ type: 'take-over', agentId, status: this.status() });
  }
}
