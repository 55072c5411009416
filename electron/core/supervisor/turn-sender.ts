import { randomUUID } from 'node:crypto';
import type { Entry } from '../../../shared/ledger.ts';
import type { TurnFault } from '../claude/turn-fault.ts';
import type { Spending } from './admission/spending.ts';
import type { AgentContext } from './agent-context.ts';
import { identifyFolder } from './folder.ts';
import type { Effect } from './lifecycle/effects.ts';
import type { Inspection } from './lifecycle/inputs.ts';
import type { Message } from './lifecycle/state.ts';
import type { Parts } from './parts.ts';
import { OpenTurn } from './recording/open-turn.ts';
import type { OwnTurn } from './recording/turns.ts';

/** The two ends of a turn that Tickwork asks for: the checks before and the prompt, and the report when it is over. */
export class TurnSender {
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #spending: Spending;

  constructor(context: AgentContext, parts: Parts, spending: Spending) {
    this.#context = context;
    this.#parts = parts;
    this.#spending = spending;
  }

  inspect(): Inspection {
    const { controlFiles, workplace, keeper, tooling } = this.#parts;
    const folder = identifyFolder(workplace.cwd ?? this.#context.agent().definition.folder);
    if (!folder.ok)
      return { asked: { clear: false, reset: false }, outdated: null, hold: { ...folder.problem, until: null } };
    this.#parts.promptFile.pickUp();
    // Left by something other than the coming tick.
    controlFiles.takeDidWork();
    const outdated = keeper.isIn(folder.value) ? tooling.beforeTick() : 'its folder was replaced';
    return { asked: controlFiles.requests(), outdated, hold: null };
  }

  tick({ trigger, dueAt, opening }: Extract<Effect, { type: 'start-tick' }>): void {
    const { definition, promptVersion } = this.#context.agent();
    this.#spending.addTick(this.#context.agentId, Date.now());
    const turn = this.#open({ kind: 'tick', trigger, dueAt, promptVersion });
    this.#send(this.#begin(turn), definition.prompt, this.#parts.waking.contextFor(turn, opening));
  }

  message({ kind, text, context }: Message): void {
    const turn = this.#open({ kind });
    if (kind === 'message') this.#parts.turns.append(turn, { type: 'message', from: 'person', text });
    this.#send(this.#begin(turn), text, context ?? null);
  }

  clear(): void {
    this.#send(this.#begin(null), '/clear', null);
  }

  ended(fault: TurnFault | null): void {
    const { turns, controlFiles, memory } = this.#parts;
    const turn = turns.own?.turn;
    if (!turn) turns.own = null;
    const workedAt = turn ? controlFiles.takeDidWork() : null;
    if (workedAt !== null) turn?.worked('did-work', workedAt);
    const asked = controlFiles.requests();
    if (turn) void memory.afterTurn();
    this.#parts.promptFile.pickUp();
    this.#context.dispatch({
      type: 'turn-ended',
      fault,
      deeds: turn?.deeds() ?? { work: null, blocked: null, calls: 0 },
      contextTokens: turn?.contextTokens ?? null,
      asked: { ...asked, clear: asked.clear || typeof turn?.taskSummary === 'string' },
    });
  }

  #open(fields: Pick<Entry, 'kind'> & Partial<Pick<Entry, 'trigger' | 'dueAt' | 'promptVersion'>>): OpenTurn {
    const { journal, agentId, state } = this.#context;
    return new OpenTurn(journal.open({ agentId, sessionId: state().conversation.sessionId, ...fields }));
  }

  /** Before anything that may fail, so that the row is sure to be closed. */
  #begin(turn: OpenTurn | null): OwnTurn {
    return this.#parts.turns.openOwn(randomUUID(), turn);
  }

  #send({ uuid, turn }: OwnTurn, text: string, context: string | null): void {
    // The row is committed first, so that no crash leaves a model call that the ledger does not know of.
    if (turn === null || this.#context.writes.flush()) this.#parts.keeper.child?.send({ uuid, text, context });
    else this.ended({ code: 'error', message: 'Not sent, because the ledger could not be written' });
  }
}
