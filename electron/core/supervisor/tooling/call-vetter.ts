import { durationMs } from '../../../../shared/duration.ts';
import type { EventOf, Refuser } from '../../../../shared/events.ts';
import { shortToolName } from '../../../../shared/short-tool-name.ts';
import type { CallAnswer, PendingCall } from '../../claude/callbacks.ts';
import type { Decision } from '../../scope/call.ts';
import { decideCall } from '../../scope/decide-call.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import { capEvent } from '../recording/cap-event.ts';
import type { FleetTooling } from './fleet-tooling.ts';

const STOPPING: CallAnswer = { allow: false, reason: 'The turn is being interrupted.' };

/** Answers the child's question before each tool call, by the agent's rules or by asking a person. */
export class CallVetter {
  readOnlyMcpTools: ReadonlySet<string> = new Set();
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #approvals: FleetTooling;
  readonly #approvedCalls = new Set<string>();

  constructor(context: AgentContext, parts: Parts, approvals: FleetTooling) {
    this.#context = context;
    this.#parts = parts;
    this.#approvals = approvals;
  }

  decide({ tool, input, cwd }: Pick<PendingCall, 'tool' | 'input' | 'cwd'>): Decision {
    const { tools: rules, envFile, folder: origin } = this.#context.agent().definition;
    const folder = this.#parts.workplace.cwd ?? origin;
    return decideCall(
      { tool, input },
      { rules, folder, cwd: cwd ?? folder, envFile, readOnlyMcpTools: this.readOnlyMcpTools },
    );
  }

  async vet(call: PendingCall, withdrawn: AbortSignal): Promise<CallAnswer> {
    await this.#parts.recorder.meter?.caughtUp();
    if (withdrawn.aborted || this.#context.state().turn?.stop) return STOPPING;
    if (call.cwd !== null) this.#parts.controlFiles.alsoIn(call.cwd);
    const decision = this.decide(call);
    if (decision.verdict === 'off') return this.#deny(call, 'scope', decision.why);
    const answer: CallAnswer =
      decision.verdict === 'allow'
        ? { allow: true, updatedInput: decision.updatedInput }
        : await this.#ask(call, decision, withdrawn);
    if (answer.allow) this.#parts.turns.ofCall(call.id).call(call.id, call.tool).readOnly = decision.readOnly;
    return answer;
  }

  /** The CLI's own doubts go to a person, unless one has just answered or the agent may do everything. */
  async confirm(call: PendingCall, withdrawn: AbortSignal): Promise<CallAnswer> {
    if (this.#approvedCalls.delete(call.id) || this.#context.agent().definition.tools.default === 'allow')
      return { allow: true };
    return this.#ask(call, { why: 'Claude Code asks before this call.', alwaysRules: [] }, withdrawn);
  }

  async #ask(
    call: PendingCall,
    { why, alwaysRules }: Pick<Decision, 'why' | 'alwaysRules'>,
    withdrawn: AbortSignal,
  ): Promise<CallAnswer> {
    const { agentId, agent, dispatch, secrets } = this.#context;
    const { id: callId, tool } = call;
    const turn = this.#parts.turns.ofCall(callId);
    const { input } = capEvent({ type: 'tool-call', ...call }, (text) => secrets.hide(text)) as EventOf<'tool-call'>;
    const askedAt = Date.now();
    const waitMs = durationMs(agent().definition.limits.approvalWait);
    const expiresAt = waitMs === Infinity ? null : askedAt + waitMs;
    const request = { agentId, entryId: turn.entry.id, callId, tool, input, why, alwaysRules, askedAt, expiresAt };
    const asking = this.#approvals.ask(request, withdrawn);
    dispatch({ type: 'poke' });
    const answer = await asking;
    dispatch({ type: 'poke' });
    switch (answer.type) {
      case 'allow':
        this.#approvedCalls.add(callId);
        this.#parts.turns.append(turn, { type: 'approved', id: callId, tool, always: false });
        return { allow: true };
      case 'deny':
        return this.#deny(call, 'person', answer.reason ?? 'The user denied this call.');
      case 'expired':
        return this.#deny(call, 'timeout', `Nobody approved ${shortToolName(tool)} in time.`);
      case 'withdrawn':
        return STOPPING;
    }
  }

  #deny({ id, tool }: PendingCall, by: Refuser, reason: string): CallAnswer {
    this.#parts.recorder.receive({ type: 'event', event: { type: 'denied', id, tool, by, reason } });
    return { allow: false, reason };
  }
}
