import type { Push } from '../../../shared/api/push.ts';
import type { EventBody } from '../../../shared/events.ts';
import type { Entry, NoteCode, Spend, Verdict } from '../../../shared/ledger.ts';
import type { TextPart } from '../../../shared/tick-text.ts';
import type { Told } from '../store/tick-inputs.ts';
import type { WriteQueue } from '../store/write-queue.ts';
import { capEvent } from './cap-event.ts';
import type { Ledger, NewEntry } from './ledger.ts';
import { LiveBlock } from './live-block.ts';
import { RawRing } from './raw-ring.ts';
import { hideInProse } from './secrets/hide-in-prose.ts';
import { Secrets } from './secrets/secrets.ts';

const NOTE_LENGTH = 4000;

type NewTurn = Omit<NewEntry, 'agentId'>;

export interface JournalNeeds {
  agentId: number;
  ledger: Ledger;
  writes: WriteQueue;
  publish: (push: Push) => void;
  log: (message: string) => void;
  withoutStreamedText: (line: string) => string;
}

/** All that is written, logged or published of one agent goes through here, and here its secrets are masked. */
export class Journal {
  readonly raw: RawRing;
  readonly live: LiveBlock;
  readonly #needs: JournalNeeds;
  readonly #secrets = new Secrets();

  constructor(needs: JournalNeeds) {
    const { agentId, ledger, writes, publish } = needs;
    this.#needs = needs;
    this.raw = new RawRing(this.#secrets, needs.withoutStreamedText);
    this.live = new LiveBlock({ agentId, ledger, writes, publish, secrets: this.#secrets });
  }

  addSecrets(values: string[]): void {
    this.#secrets.add(values);
  }

  /** As a person may see it. Only for what leaves by another way: an answer of the API, or a subject's own table. */
  shown<Value>(value: Value): Value {
    return this.#secrets.any ? (hideInProse(value, this.#hide) as Value) : value;
  }

  open(fields: NewTurn): Entry {
    return this.#needs.ledger.open({ ...fields, agentId: this.#needs.agentId });
  }

  /** A tick that did not reach the model. */
  record(fields: NewTurn, verdict: Verdict): Entry {
    return this.#needs.ledger.record({ ...fields, agentId: this.#needs.agentId }, this.shown(verdict));
  }

  close(entry: Entry, verdict: Verdict): Entry {
    return this.#needs.ledger.close(this.shown(entry), this.shown(verdict));
  }

  save(entry: Entry): Entry {
    return this.#needs.ledger.save(this.shown(entry));
  }

  charge(entry: Entry, spend: Spend, at: number): Entry {
    return this.#needs.ledger.charge(this.shown(entry), spend, at);
  }

  chargeLate(cause: Entry, background: Entry, spend: Spend): Entry {
    return this.#needs.ledger.chargeLate(cause, background, spend);
  }

  append(entry: Entry, event: EventBody): void {
    this.#needs.ledger.append(entry, capEvent(event, this.#hide));
  }

  /** What this tick is sent before its prompt. */
  keepBriefing(tick: Entry, briefing: TextPart[]): void {
    const shown = briefing.map(({ kind, text }) => ({ kind, text: this.#hide(text) }));
    this.#needs.ledger.keepBriefing(tick, shown);
  }

  /** `sent` has its secrets masked already. */
  keepForTrials(tick: Entry, sent: Told): void {
    this.#needs.ledger.keepForTrials(tick, sent);
  }

  note(code: NoteCode, text: string): void {
    const shown = this.#hide(text).slice(0, NOTE_LENGTH).toWellFormed();
    this.#needs.ledger.note(this.#needs.agentId, code, shown);
    this.#needs.log(shown);
  }

  log(message: string): void {
    this.#needs.log(this.#hide(message));
  }

  /** At once, for what is not stored. */
  publish(push: Push): void {
    this.#needs.publish(this.shown(push));
  }

  /** In order with all that was written before. */
  announce(push: Push): void {
    this.#needs.ledger.announce(this.shown(push));
  }

  readonly #hide = (text: string): string => this.#secrets.hide(text);
}
