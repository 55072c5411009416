import type { EventOf } from '../../../../shared/events.ts';
import { oneLine } from '../../../../shared/format.ts';
import type { Entry } from '../../../../shared/ledger.ts';
import { canonicalToolName, findBuiltIn, TOOL_SEARCH } from '../../../../shared/scope/built-in-catalogue.ts';
import type { Work } from '../lifecycle/work.ts';

const SETBACK_LENGTH = 300;

interface Call {
  tool: string;
  /** Null until scope has let it run. */
  readOnly: boolean | null;
  isDenied: boolean;
  madeAt: number;
}

/** A turn that is being recorded: its ledger entry, and what it has done so far. */
export class OpenTurn {
  entry: Entry;
  usedModel = false;
  contextTokens: number | null = null;
  hasText = false;
  hasNotified = false;
  /** From `task_done`. It outranks the last reply as the turn's summary. */
  taskSummary: string | null = null;
  setback: Work['setback'];
  readonly #calls = new Map<string, Call>();
  #work: string | null = null;
  #blocked: (Work['blocked'] & { at: number }) | null = null;

  constructor(entry: Entry) {
    this.entry = entry;
  }

  has(callId: string): boolean {
    return this.#calls.has(callId);
  }

  /** Scope may be asked about a call before the call is reported, or after. */
  call(id: string, tool: string): Call {
    const call = this.#calls.get(id) ?? { tool, readOnly: null, isDenied: false, madeAt: Date.now() };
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

  wasLetRun(id: string): boolean {
    const call = this.#calls.get(id);
    return call !== undefined && call.readOnly !== null && !call.isDenied;
  }

  returned({ id, isError, text }: EventOf<'tool-result'>): void {
    const call = this.#calls.get(id);
    if (call === undefined || call.isDenied) return;
    const wasAllowed = call.readOnly !== null;
    if (call.readOnly ?? onlyReads(call.tool)) return;
    // A command that fails may have done any amount of work first.
    if (isError && !(wasAllowed && this.ranCommand(id))) {
      this.setback = oneLine(`${call.tool} failed: ${text}`, SETBACK_LENGTH);
    } else if (wasAllowed) {
      // A subagent's report does not make up for a refusal that it met.
      this.worked(call.tool, canonicalToolName(call.tool) === 'Agent' ? call.madeAt : Date.now());
    }
  }

  worked(what: string, at: number): void {
    this.#work = what;
    if (this.#blocked !== null && at >= this.#blocked.at) this.#blocked = null;
  }

  taskDone(summary: string): void {
    this.taskSummary = summary;
    this.worked('task_done', Date.now());
  }

  did(): Work {
    return {
      work: this.#work,
      blocked: this.#blocked,
      setback: this.setback,
      calls: this.#calls.size,
      hasNotified: this.hasNotified,
    };
  }
}

/** For a call that the CLI turned down before scope could judge it. */
function onlyReads(tool: string): boolean {
  return tool === TOOL_SEARCH || findBuiltIn(tool)?.effect === 'reads';
}
