import { type Approval, isSameCall } from '../../../../shared/approval.ts';
import { describeProblem } from '../../../../shared/problem.ts';
import type { Agents } from '../agents.ts';
import type { Channel } from '../channel-file.ts';
import { retryWaitMs } from '../pace.ts';
import type { Trouble } from '../sender.ts';
import type { BotClient } from './bot-client.ts';
import { canBeShownWhole, closedCard, openCard, type Progress } from './card-note.ts';
import type { Note } from './note.ts';

/** A message with the buttons for one request. */
interface Card extends Progress {
  approvalId: string;
  /** Null while it is being sent. */
  messageId: number | null;
  /** As last seen. */
  approval: Approval | null;
  outcome: string | null;
  /** The note that Telegram has, as JSON. */
  shown: string;
}

export interface CardsNeeds {
  client: Pick<BotClient, 'send' | 'edit'>;
  agents: Pick<Agents, 'call' | 'approvals' | 'nameOf'>;
  chatId: () => number;
  stored: Channel['cards'];
  save: (cards: Channel['cards']) => void;
  closed: AbortSignal;
}

export const NOT_WAITING = 'That request is no longer waiting.';

/** Keeps each request's message true to the request, wherever it is answered. */
export class Cards {
  readonly #needs: CardsNeeds;
  #cards: Card[];
  #isEditing = false;
  #failures = 0;
  #retry: NodeJS.Timeout | undefined;

  constructor(needs: CardsNeeds) {
    this.#needs = needs;
    this.#cards = needs.stored.map(({ approvalId, messageId }) => ({ ...blankCard(approvalId), messageId }));
  }

  has(approvalId: string): boolean {
    return this.#cards.some((card) => card.approvalId === approvalId);
  }

  /** Sends a new message for the request. An earlier one loses its buttons. */
  async show(approval: Approval): Promise<Trouble | null> {
    const earlier = this.#openCards().filter(({ approvalId }) => approvalId === approval.id);
    const card = { ...blankCard(approval.id), approval };
    const note = this.#noteOf(card);
    this.#cards.push(card);
    const { value, trouble } = await this.#needs.client.send(this.#needs.chatId(), note);
    if (trouble) {
      this.#cards = this.#cards.filter((other) => other !== card);
      return trouble;
    }
    Object.assign(card, { messageId: value.message_id, shown: JSON.stringify(note) });
    for (const old of earlier) old.outcome ??= 'Shown again below.';
    this.#save();
    this.refresh();
    return null;
  }

  answered(approvalId: string, isAllowed: boolean): void {
    for (const card of this.#cards.filter((other) => other.approvalId === approvalId))
      card.outcome = outcomeOf(card.approval, isAllowed);
    this.refresh();
  }

  /** Gives why a button did nothing, or null. */
  async press(messageId: number, [verb, approvalId, step, option]: string[]): Promise<string | null> {
    const found = this.#find(messageId);
    if (!found || found.approval.id !== approvalId) return NOT_WAITING;
    const { card, approval } = found;
    if (verb === 'deny') return this.#answer(approval, false);
    if (!canBeShownWhole(approval)) return 'That request is too long to allow from a phone.';
    const question = approval.questions?.[card.answers.length];
    if (!question) return verb === 'allow' ? this.#answer(approval, true) : NOT_WAITING;
    if (step !== String(card.answers.length)) return 'That question has been answered.';

    const index = Number(option);
    if (verb === 'pick' && question.options[index])
      card.picked = card.picked.includes(index)
        ? card.picked.filter((other) => other !== index)
        : [...card.picked, index];
    if (card.picked.length === 0 || (question.multiSelect && verb !== 'send')) {
      this.refresh();
      return null;
    }
    const labels = question.options.filter((_, at) => card.picked.includes(at)).map(({ label }) => label);
    return this.reply(messageId, labels.join(', '));
  }

  /** Answers the question that this message shows. Gives why not, or null. */
  async reply(messageId: number, text: string): Promise<string | null> {
    const found = this.#find(messageId);
    const questions = found && canBeShownWhole(found.approval) ? (found.approval.questions ?? []) : [];
    if (!found || questions.length === 0)
      return 'That message has no question waiting. A call is answered by its buttons.';
    const { card, approval } = found;
    const given = [...card.answers, text];
    card.picked = [];
    if (given.length < questions.length) card.answers = given;
    const answers = Object.fromEntries(questions.map(({ question }, index) => [question, given[index] ?? '']));
    const refusal = given.length < questions.length ? null : await this.#answer(approval, true, answers);
    this.refresh();
    return refusal;
  }

  refresh(): void {
    this.#follow();
    if (!this.#isEditing && this.#failures === 0) void this.#edit();
  }

  #follow(): void {
    const approvals = this.#needs.agents.approvals();
    for (const card of this.#openCards()) {
      const last = card.approval;
      // The same call, made again after no answer, takes over the message, and rings no phone.
      const isRepeat = (other: Approval): boolean => last !== null && !this.has(other.id) && isSameCall(last, other);
      const approval = approvals.find(({ id }) => id === card.approvalId) ?? approvals.find(isRepeat);
      if (!approval) card.outcome = 'No longer waiting.';
      else if (approval.id === card.approvalId) card.approval = approval;
      else {
        Object.assign(card, { approval, approvalId: approval.id, answers: [], picked: [] });
        this.#save();
      }
    }
  }

  async #edit(): Promise<void> {
    const { client, chatId, closed } = this.#needs;
    const card = this.#cards.find((one) => one.messageId !== null && one.shown !== JSON.stringify(this.#noteOf(one)));
    clearTimeout(this.#retry);
    if (!card?.messageId || closed.aborted) return;
    const note = this.#noteOf(card);
    this.#isEditing = true;
    const { trouble } = await client.edit(chatId(), card.messageId, note);
    this.#isEditing = false;
    // A rejected edit is of a message that the user has deleted, or that says this already.
    if (trouble && trouble.kind !== 'rejected') {
      this.#retry = setTimeout(() => void this.#edit(), retryWaitMs(trouble, ++this.#failures)).unref();
      return;
    }
    this.#failures = 0;
    card.shown = JSON.stringify(note);
    if (card.outcome !== null && card.shown === JSON.stringify(this.#noteOf(card))) {
      this.#cards = this.#cards.filter((other) => other !== card);
      this.#save();
    }
    void this.#edit();
  }

  async #answer({ id }: Approval, allow: boolean, answers?: Record<string, string>): Promise<string | null> {
    const answered = await this.#needs.agents.call('approvals.answer', { id, allow, answers });
    return answered.ok ? null : describeProblem(answered.problem);
  }

  #find(messageId: number): { card: Card; approval: Approval } | null {
    this.refresh();
    const card = this.#openCards().find((open) => open.messageId === messageId);
    return card?.approval ? { card, approval: card.approval } : null;
  }

  #openCards(): Card[] {
    return this.#cards.filter(({ outcome }) => outcome === null);
  }

  #noteOf(card: Card): Note {
    const { approval, outcome } = card;
    const name = approval ? this.#needs.agents.nameOf(approval.agentId) : '';
    return approval && outcome === null ? openCard(approval, name, card) : closedCard(approval, name, outcome ?? '');
  }

  #save(): void {
    this.#needs.save(this.#cards.flatMap(({ approvalId, messageId }) => (messageId ? { approvalId, messageId } : [])));
  }
}

function blankCard(approvalId: string): Card {
  return { approvalId, messageId: null, approval: null, outcome: null, shown: '', answers: [], picked: [] };
}

function outcomeOf(approval: Approval | null, isAllowed: boolean): string {
  if (!isAllowed) return approval?.expired ? 'Dismissed.' : 'Denied.';
  if (approval?.questions) return 'Answered.';
  return approval?.expired ? 'Allowed. The agent is asked to try again.' : 'Allowed.';
}
