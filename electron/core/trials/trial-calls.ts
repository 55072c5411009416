import type { EventBody, EventOf } from '../../../shared/events.ts';
import { isMcpTool } from '../../../shared/mcp/tool-name.ts';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { shortToolName } from '../../../shared/short-tool-name.ts';
import type { OpenTurn } from '../agent/recording/open-turn.ts';
import type { CallAnswer, PendingCall } from '../interfaces/calls.ts';
import type { Cell } from './cell.ts';
import type { RecordedCalls } from './recorded-calls.ts';
import { ruleOnCall, type RulingContext } from './rule-on-call.ts';
import { STAND_IN_ANSWER } from './stand-ins.ts';

interface Needs {
  context: RulingContext;
  record: RecordedCalls;
  turn: OpenTurn;
  cell: Pick<Cell, 'mark' | 'append' | 'addCaveat'>;
  beforeCommand: () => void;
}

const STAND_IN_NOTICE = 'got a stand-in answer, since the tick made no such call';
const APPROVAL_NOTICE = 'would have waited for your approval';

/** Answers the child's question before each call of a run, and notes what became of it. */
export class TrialCalls {
  readonly #needs: Needs;
  /** What the timeline says of a call once it has its result. */
  readonly #notices = new Map<string, string>();
  /** A built-in tool cannot be stood in for, so the model gets its answer as the reason of a refusal. */
  readonly #answered = new Map<string, Pick<EventOf<'tool-result'>, 'text' | 'isError'>>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  vet(call: PendingCall): CallAnswer {
    const { context, record, turn, cell, beforeCommand } = this.#needs;
    const { id, tool } = call;
    const ruling = ruleOnCall(call, context);
    if (ruling.answer === 'refused') {
      const denied = { type: 'denied', id, tool, by: 'scope', reason: ruling.why } as const;
      if (turn.denied(denied)) cell.append(context.paths.toReal(denied));
      cell.mark(id, { answer: 'refused', needsApproval: false });
      return { allow: false, reason: ruling.why };
    }
    const { answer, needsApproval, readOnly, input } = ruling;
    turn.call(id, tool).readOnly = readOnly;
    cell.mark(id, { answer, needsApproval });
    const notices = [...(needsApproval ? [APPROVAL_NOTICE] : []), ...(answer === 'stand-in' ? [STAND_IN_NOTICE] : [])];
    if (notices.length > 0) this.#notices.set(id, `${shortToolName(tool)} ${notices.join(', and ')}`);
    if (findBuiltIn(tool)?.effect === 'runs-commands') beforeCommand();
    if (answer === 'ran' || isMcpTool(tool)) return { allow: true, updatedInput: input };
    const { text, isError } = record.answer(call) ?? { text: STAND_IN_ANSWER, isError: false };
    this.#answered.set(id, { text, isError });
    return { allow: false, reason: text };
  }

  /** Gives the result as it counts, and what follows it in the timeline. */
  ended(given: EventOf<'tool-result'>, call: EventOf<'tool-call'> | undefined): EventBody[] {
    const { context, turn, cell } = this.#needs;
    // A tool that is off is not even offered, so nobody was asked about it.
    if (call && turn.wasNeverVetted(call.id) && ruleOnCall({ ...call, cwd: null }, context).answer === 'refused')
      this.vet({ ...call, cwd: null });
    const path = call?.input.file_path;
    if (typeof path === 'string' && turn.wasNeverVetted(given.id) && context.paths.toCopy(path) !== path)
      cell.addCaveat(`An edit of ${path} failed, since it named the real file and not the copy's`);
    const result = { ...given, ...this.#answered.get(given.id) };
    turn.returned(result);
    const text = this.#notices.get(result.id);
    return text === undefined ? [result] : [result, { type: 'notice', text }];
  }
}
