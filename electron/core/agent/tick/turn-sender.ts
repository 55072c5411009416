import { randomUUID } from 'node:crypto';
import type { Agent } from '../../../../shared/agent/definition.ts';
import type { TickCheck } from '../../../../shared/checks.ts';
import type { Verdict } from '../../../../shared/ledger.ts';
import { contextOf } from '../../../../shared/tick-text.ts';
import { briefingMessages, briefingParts } from '../../briefing/briefing.ts';
import type { TurnFault } from '../../interfaces/child-messages.ts';
import type { Child } from '../../interfaces/driver.ts';
import type { Journal } from '../../journal/journal.ts';
import type { NewEntry } from '../../journal/ledger.ts';
import type { Effect } from '../lifecycle/effects.ts';
import type { Input } from '../lifecycle/inputs.ts';
import type { Message } from '../lifecycle/state.ts';
import { OpenTurn } from '../recording/open-turn.ts';
import type { Turns } from '../recording/turns.ts';
import type { ControlFiles } from './control-files.ts';
import { sentTick } from './sent-tick.ts';
import type { Stages } from './stages.ts';
import { tickText } from './tick-text.ts';

export interface TurnSenderNeeds {
  journal: Pick<Journal, 'open' | 'save' | 'keepBriefing' | 'keepForTrials' | 'shown'>;
  turns: Turns;
  stages: Stages;
  controlFiles: ControlFiles;
  agent: () => Agent;
  sessionId: () => string | null;
  child: () => Pick<Child, 'send' | 'clear' | 'compact'> | null;
  /** False while the disk refuses. */
  commit: () => boolean;
  dispatch: (input: Input) => void;
  onTick: () => void;
  /** The model is done with a tick or a message. */
  onTurnEnd: () => void;
}

/** Takes a turn that Tickwork asks for from its first row to its last: the prompt, the report, and the verdict. */
export class TurnSender {
  readonly #needs: TurnSenderNeeds;
  /** The turn whose later stages are running. */
  #finishing: OpenTurn | null = null;

  constructor(needs: TurnSenderNeeds) {
    this.#needs = needs;
  }

  tick({ trigger, dueAt, opening }: Extract<Effect, { type: 'start-tick' }>): void {
    const { agent, journal, stages, turns, onTick } = this.#needs;
    const { definition, promptVersion } = agent();
    const { uuid, turn } = this.#open({ kind: 'tick', trigger, dueAt, promptVersion });
    onTick();
    const told = stages.begin(turn.entry, { isOpening: opening });
    for (const text of briefingMessages(told)) turns.append(turn, { type: 'message', from: 'trigger', text });
    const { briefing, prompt } = tickText(definition, told, opening);
    journal.keepBriefing(turn.entry, briefing);
    journal.keepForTrials(turn.entry, sentTick({ uuid, isOpening: opening, events: told.events ?? [] }, journal));
    this.#childOnceCommitted()?.send({ uuid, text: prompt, context: contextOf(briefing) });
  }

  message({ kind, text, context }: Message): void {
    const { stages, turns } = this.#needs;
    const { uuid, turn } = this.#open({ kind });
    const told = contextOf(briefingParts(stages.begin(turn.entry, { isOpening: false })));
    if (kind === 'compact') {
      this.#childOnceCommitted()?.compact(uuid);
      return;
    }
    turns.append(turn, { type: 'message', from: 'person', text });
    this.#childOnceCommitted()?.send({ uuid, text, context: [told, context].filter(Boolean).join('\n\n') || null });
  }

  clear(): void {
    const { turns, child } = this.#needs;
    const { uuid } = turns.openOwn(randomUUID(), null);
    child()?.clear(uuid);
  }

  /** The child is done with the turn. */
  ended(fault: TurnFault | null): void {
    const { turns, controlFiles, dispatch, onTurnEnd } = this.#needs;
    const turn = turns.own?.turn;
    if (!turn) turns.own = null;
    const workedAt = turn ? controlFiles.takeDidWork() : null;
    if (workedAt !== null) turn?.worked('did-work', workedAt);
    const asked = controlFiles.requests();
    if (turn) onTurnEnd();
    dispatch({
      type: 'turn-ended',
      fault,
      did: turn?.did() ?? { work: null, blocked: null, calls: 0 },
      contextTokens: turn?.contextTokens ?? null,
      asked: { ...asked, clear: asked.clear || typeof turn?.taskSummary === 'string' },
    });
  }

  /** Always answers, since nothing else can begin until it has. */
  async finish(modelsVerdict: Verdict): Promise<void> {
    const { turns, stages, dispatch } = this.#needs;
    const turn = (this.#finishing = turns.releaseOwn());
    let verdict = modelsVerdict;
    try {
      if (turn) verdict = await stages.after(turn.entry, verdict);
    } finally {
      dispatch({ type: 'finished', verdict });
    }
  }

  /** On the row of the turn whose later stages are running. */
  recordCheck(check: TickCheck): void {
    const turn = this.#finishing;
    if (turn) turn.entry = this.#needs.journal.save({ ...turn.entry, check });
  }

  close(verdict: Verdict): void {
    const { turns, stages } = this.#needs;
    const turn = this.#finishing ?? turns.releaseOwn();
    this.#finishing = null;
    if (turn) stages.ended(turns.close(turn, verdict));
  }

  /** Before anything that may fail, so that the row is sure to be closed. */
  #open(fields: Omit<NewEntry, 'agentId'>): { uuid: string; turn: OpenTurn } {
    const { journal, turns, sessionId } = this.#needs;
    const turn = new OpenTurn(journal.open({ sessionId: sessionId(), ...fields }));
    return { uuid: turns.openOwn(randomUUID(), turn).uuid, turn };
  }

  /** The row is committed first, so that no crash leaves a model call that the ledger does not know of. */
  #childOnceCommitted(): ReturnType<TurnSenderNeeds['child']> {
    if (this.#needs.commit()) return this.#needs.child();
    this.ended({ code: 'error', message: 'Not sent, because the ledger could not be written' });
    return null;
  }
}
