import type { Refuser } from '../../../../shared/events.ts';
import { canonicalToolName } from '../../../../shared/scope/built-in-catalogue.ts';
import type { CallAnswer, PendingCall } from '../../claude/callbacks.ts';
import type { Decision } from '../../scope/call.ts';
import { decideCall } from '../../scope/decide-call.ts';
import { QUESTION_TOOL } from '../../scope/describe-request.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import type { Tooling } from './tooling.ts';

const STOPPING: CallAnswer = { allow: false, reason: 'The turn is being interrupted.' };
const MAX_REVIEWED_CHARACTERS = 1024 * 1024;
const LOADS_PROMPT_FILES = ['Skill', 'Agent', 'Workflow'];
const UNANSWERED =
  'Nobody answered in time. The user can still answer later, so do not try another way; go on with other work.';

/** Answers the child's question before each tool call, by the agent's rules or by asking a person. */
export class CallVetter {
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #tooling: Tooling;

  constructor(context: AgentContext, parts: Parts, tooling: Tooling) {
    this.#context = context;
    this.#parts = parts;
    this.#tooling = tooling;
  }

  decide({ tool, input, cwd }: Pick<PendingCall, 'tool' | 'input' | 'cwd'>): Decision {
    const { tools: rules, envFile, promptFile, folder: origin } = this.#context.agent().definition;
    const folder = this.#parts.workplace.cwd ?? origin;
    const readOnlyMcpTools = this.#tooling.servers?.health.readOnlyTools ?? new Set<string>();
    const decision = decideCall(
      { tool, input },
      { rules, folder, cwd: cwd ?? folder, envFile, promptFile, readOnlyMcpTools },
    );
    if (tool !== QUESTION_TOOL || decision.verdict === 'off') return decision;
    return { ...decision, verdict: 'ask', why: 'The agent has a question for you.', alwaysRules: [] };
  }

  async vet(call: PendingCall, withdrawn: AbortSignal): Promise<CallAnswer> {
    await this.#parts.recorder.beforeCall(call.id);
    const { turn, child } = this.#context.state();
    if (withdrawn.aborted || turn?.stop || child.phase === 'ending') return STOPPING;
    if (call.cwd !== null) this.#parts.controlFiles.alsoIn(call.cwd);
    const decision = this.decide(call);
    if (decision.verdict === 'off') return this.#deny(call, 'scope', decision.why);
    const answer: CallAnswer =
      decision.verdict === 'allow'
        ? { allow: true, updatedInput: decision.updatedInput }
        : await this.#ask(call, decision, withdrawn);
    if (!answer.allow) return answer;

    const tool = canonicalToolName(call.tool);
    if (LOADS_PROMPT_FILES.includes(tool) && !this.#tooling.guard.mayLoadPromptFiles()) {
      return this.#deny(
        call,
        'scope',
        `${tool} cannot run in this turn: a skill or subagent in .claude/ changed without the user's approval.`,
      );
    }
    this.#parts.turns.ofCall(call.id).call(call.id, call.tool).readOnly = decision.readOnly;
    this.#tooling.tools.count(tool);
    return answer;
  }

  /** The CLI asks again about some calls that `vet` has let through. Scope is decided once. */
  confirm(call: PendingCall, withdrawn: AbortSignal): Promise<CallAnswer> {
    const wasAllowed = this.#parts.turns.ofCall(call.id).call(call.id, call.tool).readOnly !== null;
    return wasAllowed ? Promise.resolve({ allow: true }) : this.vet(call, withdrawn);
  }

  /** A call that is waiting has not run yet, so the new rules bind it too. */
  rulesChanged(): void {
    this.#tooling.requests.settleBy((call) => this.decide(call));
  }

  async #ask(call: PendingCall, decision: Decision, withdrawn: AbortSignal): Promise<CallAnswer> {
    if (JSON.stringify(call.input).length > MAX_REVIEWED_CHARACTERS) {
      return this.#deny(
        call,
        'scope',
        `${decision.why} Its input is over 1 MB, which is too much for a person to review.`,
      );
    }
    const { turns } = this.#parts;
    const { updatedInput } = decision;
    const answer = await this.#tooling.requests.ask(
      { call, decision, entryId: turns.ofCall(call.id).entry.id },
      withdrawn,
    );
    switch (answer.type) {
      case 'allow':
        turns.append(turns.ofCall(call.id), { type: 'approved', id: call.id, tool: call.tool, always: answer.always });
        return {
          allow: true,
          updatedInput: answer.answers ? { ...call.input, answers: answer.answers } : updatedInput,
        };
      case 'ruled':
        return answer.decision.verdict === 'allow'
          ? { allow: true, updatedInput: answer.decision.updatedInput }
          : this.#deny(call, 'scope', answer.decision.why);
      case 'deny':
        return this.#deny(call, 'person', answer.reason ?? 'The user denied this call.');
      case 'expired':
        return this.#deny(call, 'timeout', UNANSWERED);
      case 'withdrawn':
        return STOPPING;
    }
  }

  #deny({ id, tool }: PendingCall, by: Refuser, reason: string): CallAnswer {
    this.#parts.recorder.receive({ type: 'event', event: { type: 'denied', id, tool, by, reason } });
    return { allow: false, reason };
  }
}
