import { isDeepStrictEqual } from 'node:util';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { EventOf, Refuser } from '../../../shared/events.ts';
import type { Walls } from '../../../shared/sandbox/walls.ts';
import { canonicalToolName, findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { NO_OWN_FOLDERS } from '../../../shared/scope/own-folders.ts';
import { realPath } from '../files/real-path.ts';
import type { CallAnswer, FinalCall, OwnQuestion, PendingCall } from '../interfaces/calls.ts';
import type { Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import { type Decision, textField, type ToolCall } from './call.ts';
import { decideCall } from './decide-call.ts';
import { QUESTION_TOOL } from './describe-request.ts';
import { runsOutside } from './outside.ts';
import type { Requests } from './requests.ts';

const STOPPING: Refusal = { allow: false, reason: 'The turn is being interrupted.' };
const MAX_REVIEWED_CHARACTERS = 1024 * 1024;
const LOADS_PROMPT_FILES = ['Skill', 'Agent', 'Workflow'];
const NO_SANDBOX = 'There is no sandbox for it, so each command needs approval.';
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

/** The record of the turn that a call belongs to. */
export interface CallRecords {
  /** Resolves once the ledger is fresh enough to let this call run. */
  beforeCall: (callId: string) => Promise<void>;
  /** The same object for as long as its turn lasts. `readOnly` is null until the call is let through. */
  callRecord: (callId: string, tool: string) => { readOnly: boolean | null };
  entryIdOf: (callId: string) => number;
  record: (event: EventOf<'approved' | 'denied'>) => void;
}

export interface CallVetterNeeds {
  requests: Requests;
  turns: CallRecords;
  journal: Pick<Journal, 'shown'>;
  workplace: Pick<Workplace, 'cwd'>;
  /** `walls` hold for the file tools, and `childWalls` for the running child's commands. */
  sandbox: { walls: Walls | null; childWalls: Walls | null; beforeCommand: (callId: string) => void };
  definition: () => Pick<AgentDefinition, 'tools' | 'envFile' | 'promptFile' | 'sandbox'>;
  readOnlyMcpTools: () => ReadonlySet<string>;
  mayLoadPromptFiles: () => boolean;
  /** The turn is being interrupted, or the child ended. */
  isStopping: () => boolean;
  /** The child's shell is in this folder. */
  onCwd: (cwd: string) => void;
  onAllowed: (tool: string) => void;
}

/** Answers the child's question before each tool call, by the agent's rules or by asking a person. */
export class CallVetter {
  readonly #needs: CallVetterNeeds;
  /** By the turn's record of the call, so that a pass goes with its turn. */
  readonly #passes = new WeakMap<object, Pass>();

  constructor(needs: CallVetterNeeds) {
    this.#needs = needs;
  }

  decide({ tool, input, cwd, ownFolders = NO_OWN_FOLDERS, isFromServer }: Omit<PendingCall, 'id'>): Decision {
    if (isFromServer)
      return { verdict: 'ask', why: 'A server has a question for you.', readOnly: true, alwaysRules: [] };
    const { tools: rules, envFile, promptFile, sandbox } = this.#needs.definition();
    const walls = this.#needs.sandbox.walls ?? undefined;
    const folder = this.#needs.workplace.cwd;
    const readOnlyMcpTools = this.#needs.readOnlyMcpTools();
    const decision = decideCall(
      { tool, input },
      { rules, folder, cwd: cwd ?? folder, envFile, promptFile, ownFolders, walls, readOnlyMcpTools },
    );
    // Its rules or its sandbox have changed since it started, or this machine has none.
    if (isCommand(tool) && sandbox !== false && this.#needs.sandbox.childWalls === null && decision.verdict !== 'off')
      return { ...decision, verdict: 'ask', why: NO_SANDBOX, alwaysRules: [] };
    if (tool !== QUESTION_TOOL || decision.verdict === 'off') return decision;
    return { ...decision, verdict: 'ask', why: 'The agent has a question for you.', alwaysRules: [] };
  }

  /** Why this call is off, if it is. */
  whyOff(call: ToolCall): string | null {
    const { verdict, why } = this.decide({ ...call, cwd: null });
    return verdict === 'off' ? why : null;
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
    this.#needs.requests.settleBy((call) => this.decide(call));
  }

  async #judge(call: PendingCall, prompt: OwnQuestion | null, withdrawn: AbortSignal): Promise<CallAnswer> {
    await this.#needs.turns.beforeCall(call.id);
    if (withdrawn.aborted || this.#needs.isStopping()) return STOPPING;
    if (call.cwd !== null) this.#needs.onCwd(call.cwd);
    const decision = this.decide(call);
    if (decision.verdict === 'off') return this.#deny(call, 'scope', decision.why);
    const outcome: Outcome =
      decision.verdict === 'allow' && prompt === null
        ? { allow: true, updatedInput: decision.updatedInput, seenWhy: null }
        : await this.#ask(call, decision, prompt, withdrawn);
    if (!outcome.allow || call.isFromServer) return outcome;

    const tool = canonicalToolName(call.tool);
    if (LOADS_PROMPT_FILES.includes(tool) && !this.#needs.mayLoadPromptFiles()) {
      return this.#deny(
        call,
        'scope',
        `${tool} cannot run in this turn: a skill or subagent in .claude/ changed without the user's approval.`,
      );
    }
    const { updatedInput, seenWhy } = outcome;
    const { sandbox } = this.#needs;
    const isOutside = runsOutside(textField(updatedInput ?? call.input, 'command'), sandbox.childWalls?.outside ?? []);
    if (isCommand(tool) && !isOutside) sandbox.beforeCommand(call.id);
    const record = this.#recordOf(call);
    record.readOnly = decision.readOnly;
    if (!this.#passes.has(record)) this.#needs.onAllowed(tool);
    this.#passes.set(record, { call: { ...call, input: updatedInput ?? call.input }, seenWhy });
    return { allow: true, updatedInput };
  }

  /** One yes does for the scope and for Claude Code, unless it has a warning that the person has not seen. */
  #isAnswered(prompt: OwnQuestion | null, seenWhy: string | null): boolean {
    if (prompt === null) return true;
    return prompt.isWarning ? seenWhy?.endsWith(this.#needs.journal.shown(prompt.why)) === true : seenWhy !== null;
  }

  #elsewhere({ tool, cwd }: PendingCall): string | null {
    if (cwd === null || !isCommand(tool)) return null;
    return realPath(cwd) === realPath(this.#needs.workplace.cwd) ? null : cwd;
  }

  #isUnconfined({ tool, input }: PendingCall): boolean {
    const { childWalls } = this.#needs.sandbox;
    return isCommand(tool) && (childWalls === null || runsOutside(textField(input, 'command'), childWalls.outside));
  }

  #recordOf({ id, tool }: PendingCall): { readOnly: boolean | null } {
    return this.#needs.turns.callRecord(id, tool);
  }

  async #ask(
    call: PendingCall,
    decision: Decision,
    prompt: OwnQuestion | null,
    withdrawn: AbortSignal,
  ): Promise<Outcome> {
    if (JSON.stringify(call.input).length > MAX_REVIEWED_CHARACTERS) {
      return this.#deny(
        call,
        'scope',
        `${prompt?.why ?? decision.why} Its input is over 1 MB, which is too much for a person to review.`,
      );
    }
    const { turns } = this.#needs;
    const { updatedInput } = decision;
    const answer = await this.#needs.requests.ask(
      {
        call,
        decision,
        prompt,
        elsewhere: this.#elsewhere(call),
        isUnconfined: this.#isUnconfined(call),
        entryId: turns.entryIdOf(call.id),
      },
      withdrawn,
    );
    switch (answer.type) {
      case 'allow':
        turns.record({ type: 'approved', id: call.id, tool: call.tool, always: answer.always });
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
    this.#needs.turns.record({ type: 'denied', id, tool, by, reason });
    return { allow: false, reason };
  }
}

function isCommand(tool: string): boolean {
  return findBuiltIn(tool)?.effect === 'runs-commands';
}
