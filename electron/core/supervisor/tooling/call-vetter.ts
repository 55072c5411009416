import { isDeepStrictEqual } from 'node:util';
import type { Refuser } from '../../../../shared/events.ts';
import { canonicalToolName, findBuiltIn } from '../../../../shared/scope/built-in-catalogue.ts';
import { NO_OWN_FOLDERS } from '../../../../shared/scope/own-folders.ts';
import type { CallAnswer, FinalCall, PendingCall } from '../../claude/callbacks.ts';
import type { ClaudePrompt } from '../../claude/claude-prompt.ts';
import type { Decision } from '../../scope/call.ts';
import { decideCall } from '../../scope/decide-call.ts';
import { QUESTION_TOOL } from '../../scope/describe-request.ts';
import { realPath } from '../../scope/real-path.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import type { Tooling } from './tooling.ts';

const STOPPING: Refusal = { allow: false, reason: 'The turn is being interrupted.' };
const MAX_REVIEWED_CHARACTERS = 1024 * 1024;
const LOADS_PROMPT_FILES = ['Skill', 'Agent', 'Workflow'];
const UNANSWERED =
  'Nobody answered in time. The user can still answer later, so do not try another way; go on with other work.';

/** A call that has been let through. */
interface Pass {
  /** With the input that it may run with. */
  call: PendingCall;
  /** The reason that stood on the request, where a person allowed it. */
  seenWhy: string | null;
}

type Refusal = Extract<CallAnswer, { allow: false }>;
type Outcome = Refusal | (Extract<CallAnswer, { allow: true }> & Pick<Pass, 'seenWhy'>);

/** Answers the child's question before each tool call, by the agent's rules or by asking a person. */
export class CallVetter {
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #tooling: Tooling;
  /** By the turn's record of the call, so that a pass goes with its turn. */
  readonly #passes = new WeakMap<object, Pass>();

  constructor(context: AgentContext, parts: Parts, tooling: Tooling) {
    this.#context = context;
    this.#parts = parts;
    this.#tooling = tooling;
  }

  decide({ tool, input, cwd, ownFolders = NO_OWN_FOLDERS, isFromServer }: Omit<PendingCall, 'id'>): Decision {
    if (isFromServer)
      return { verdict: 'ask', why: 'A server has a question for you.', readOnly: true, alwaysRules: [] };
    const { tools: rules, envFile, promptFile } = this.#context.agent().definition;
    const folder = this.#folder();
    const readOnlyMcpTools = this.#tooling.servers?.health.readOnlyTools ?? new Set<string>();
    const decision = decideCall(
      { tool, input },
      { rules, folder, cwd: cwd ?? folder, envFile, promptFile, ownFolders, readOnlyMcpTools },
    );
    if (tool !== QUESTION_TOOL || decision.verdict === 'off') return decision;
    return { ...decision, verdict: 'ask', why: 'The agent has a question for you.', alwaysRules: [] };
  }

  vet(call: PendingCall, withdrawn: AbortSignal): Promise<CallAnswer> {
    return this.#judge(call, null, withdrawn);
  }

  /** A pass holds for the input that it was given for, and answers no question that Claude Code means for a person. */
  confirm({ prompt, ...call }: FinalCall, withdrawn: AbortSignal): Promise<CallAnswer> {
    const pass = this.#passes.get(this.#recordOf(call));
    if (pass === undefined) return this.#judge(call, prompt, withdrawn);
    const isUnaltered = isDeepStrictEqual(call.input, pass.call.input);
    if (isUnaltered && this.#isAnswered(prompt, pass.seenWhy)) return Promise.resolve({ allow: true });
    return this.#judge({ ...pass.call, input: call.input, contested: call.contested }, prompt, withdrawn);
  }

  /** A call that is waiting has not run yet, so the new rules bind it too. */
  rulesChanged(): void {
    this.#tooling.requests.settleBy((call) => this.decide(call));
  }

  async #judge(call: PendingCall, prompt: ClaudePrompt | null, withdrawn: AbortSignal): Promise<CallAnswer> {
    await this.#parts.recorder.beforeCall(call.id);
    const { turn, child } = this.#context.state();
    if (withdrawn.aborted || turn?.stop || child.phase === 'ending') return STOPPING;
    if (call.cwd !== null) this.#parts.controlFiles.alsoIn(call.cwd);
    const decision = this.decide(call);
    if (decision.verdict === 'off') return this.#deny(call, 'scope', decision.why);
    const outcome: Outcome =
      decision.verdict === 'allow' && prompt === null
        ? { allow: true, updatedInput: decision.updatedInput, seenWhy: null }
        : await this.#ask(call, decision, prompt, withdrawn);
    if (!outcome.allow || call.isFromServer) return outcome;

    const tool = canonicalToolName(call.tool);
    if (LOADS_PROMPT_FILES.includes(tool) && !this.#tooling.guard.mayLoadPromptFiles()) {
      return this.#deny(
        call,
        'scope',
        `${tool} cannot run in this turn: a skill or subagent in .claude/ changed without the user's approval.`,
      );
    }
    const { updatedInput, seenWhy } = outcome;
    const record = this.#recordOf(call);
    record.readOnly = decision.readOnly;
    if (!this.#passes.has(record)) this.#tooling.tools.count(tool);
    this.#passes.set(record, { call: { ...call, input: updatedInput ?? call.input }, seenWhy });
    return { allow: true, updatedInput };
  }

  /** One yes does for the scope and for Claude Code, unless it has a warning that the person has not seen. */
  #isAnswered(prompt: ClaudePrompt | null, seenWhy: string | null): boolean {
    if (prompt === null) return true;
    return prompt.isWarning ? seenWhy?.endsWith(this.#context.secrets.hide(prompt.why)) === true : seenWhy !== null;
  }

  #elsewhere({ tool, cwd }: PendingCall): string | null {
    if (cwd === null || findBuiltIn(tool)?.effect !== 'runs-commands') return null;
    return realPath(cwd) === realPath(this.#folder()) ? null : cwd;
  }

  #folder(): string {
    return this.#parts.workplace.cwd ?? this.#context.agent().definition.folder;
  }

  #recordOf({ id, tool }: PendingCall): { readOnly: boolean | null } {
    return this.#parts.turns.ofCall(id).call(id, tool);
  }

  async #ask(
    call: PendingCall,
    decision: Decision,
    prompt: ClaudePrompt | null,
    withdrawn: AbortSignal,
  ): Promise<Outcome> {
    if (JSON.stringify(call.input).length > MAX_REVIEWED_CHARACTERS) {
      return this.#deny(
        call,
        'scope',
        `${prompt?.why ?? decision.why} Its input is over 1 MB, which is too much for a person to review.`,
      );
    }
    const { turns } = this.#parts;
    const { updatedInput } = decision;
    const answer = await this.#tooling.requests.ask(
      { call, decision, prompt, elsewhere: this.#elsewhere(call), entryId: turns.ofCall(call.id).entry.id },
      withdrawn,
    );
    switch (answer.type) {
      case 'allow':
        turns.append(turns.ofCall(call.id), { type: 'approved', id: call.id, tool: call.tool, always: answer.always });
        return {
          allow: true,
          updatedInput: answer.answers ? { ...call.input, answers: answer.answers } : updatedInput,
          seenWhy: answer.seenWhy,
        };
      case 'ruled':
        return answer.decision.verdict === 'allow'
          ? { allow: true, updatedInput: answer.decision.updatedInput, seenWhy: null }
          : this.#deny(call, 'scope', answer.decision.why);
      case 'deny':
        return this.#deny(call, 'person', answer.reason ?? 'The user denied this call.');
      case 'expired':
        return this.#deny(call, 'timeout', UNANSWERED);
      case 'withdrawn':
        return STOPPING;
    }
  }

  #deny({ id, tool }: PendingCall, by: Refuser, reason: string): Refusal {
    this.#parts.recorder.receive({ type: 'event', event: { type: 'denied', id, tool, by, reason } });
    return { allow: false, reason };
  }
}
