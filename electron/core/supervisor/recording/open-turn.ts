import type { EventOf } from '../../../../shared/events.ts';
import type { Entry } from '../../../../shared/ledger.ts';
import { findBuiltIn } from '../../../../shared/scope/built-in-catalogue.ts';
import type { Deeds } from '../lifecycle/inputs.ts';

interface Call {
  tool: string;
  /** Null until scope has let it run. */
  readOnly: boolean | null;
  isDenied: boolean;
}

/** A turn that is being recorded: its ledger entry, and what it has done so far. */
export class OpenTurn {
  entry: Entry;
  usedModel = false;
  contextTokens: number | null = null;
  hasText = false;
  /** From `task_done`. It outranks the last reply as the turn's summary. */
  taskSummary: string | null = null;
  readonly #calls = new Map<string, Call>();
  #work: string | null = null;
  #blocked: (Deeds['blocked'] & { at: number }) | null = null;

  constructor(entry: Entry) {
    this.entry = entry;
  }

  has(callId: string): boolean {
    return this.#calls.has(callId);
  }

  /** Scope may be asked about a call before the call is reported, or after. */
  call(id: string, tool: string): Call {
    const call = this.#calls.get(id) ?? { tool, readOnly: null, isDenied: false };
    this.#calls.set(id, call);
    return call;
  }

  ranCommand(callId: string): boolean {
    return findBuiltIn(this.#calls.get(callId)?.tool ?? '')?.effect === 'runs-commands';
  }

  /** False when it was already known as denied. */
  denied({ id, tool, by }: EventOf<'denied'>): boolean {
    const call = this.call(id, tool);
    if (call.isDenied) return false;
    call.isDenied = true;
    this.#blocked = { tool, byPerson: by === 'person', at: Date.now() };
    return true;
  }

  /** A call that never came before scope was refused by the CLI itself, as one to a tool that is not offered. */
  wasNeverVetted(id: string): boolean {
    const call = this.#calls.get(id);
    return call?.readOnly === null && !call.isDenied;
  }

  returned(id: string): void {
    const call = this.#calls.get(id);
    if (call?.readOnly === false && !call.isDenied) this.worked(call.tool, Date.now());
  }

  worked(what: string, at: number): void {
    this.#work = what;
    if (this.#blocked !== null && at >= this.#blocked.at) this.#blocked = null;
  }

  deeds(): Deeds {
    return { work: this.#work, blocked: this.#blocked, calls: this.#calls.size };
  }
}
