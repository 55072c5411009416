import type { CheckedParams } from '../../../../shared/api/contract.ts';
import { type Approval, nameOfRequest } from '../../../../shared/approval.ts';
import { HOUR_MS } from '../../../../shared/duration.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import { withRule } from '../../../../shared/scope/edit-rules.ts';
import type { PendingCall } from '../../claude/callbacks.ts';
import type { Decision } from '../../scope/call.ts';
import { deleteRequest, readRequests, writeRequest, type StoredRequest } from '../../store/requests.ts';
import type { AgentContext } from '../agent-context.ts';
import { Alarm } from '../alarm.ts';
import { answersFor, callDigest, retryMessage, toApproval, type Request } from './request-forms.ts';

export type Answer = CheckedParams<'approvals.answer'>;

export type Settlement =
  | { type: 'allow'; always: boolean; seenWhy: string; answers?: Record<string, string> }
  | { type: 'deny'; reason: string | null }
  /** The rules changed while it waited, and now decide it. */
  | { type: 'ruled'; decision: Decision }
  | { type: 'expired' }
  | { type: 'withdrawn' };

interface Waiting extends StoredRequest {
  request: Request;
  settle: (settlement: Settlement) => void;
}

/** More than anyone works through in a morning. */
const MAX_UNANSWERED = 50;
/** Time for the running tick to end and the retry to be made. An unused yes must not linger. */
const RETRY_VALID_MS = HOUR_MS;

/** One agent's calls that wait for a person, and those that waited in vain. */
export class Requests {
  readonly #context: AgentContext;
  readonly #onChange: () => void;
  readonly #waiting = new Map<string, Waiting>();
  /** The calls that were allowed late and may run once, with the reason that stood on the request. */
  readonly #retries = new Map<string, { validUntil: number; seenWhy: string }>();
  readonly #alarm = new Alarm(() => this.#expire());
  #unanswered: StoredRequest[];

  constructor(context: AgentContext, onChange: () => void) {
    this.#context = context;
    this.#onChange = onChange;
    this.#unanswered = readRequests(context.database, context.agentId);
  }

  list(): Approval[] {
    return [...this.#unanswered, ...this.#waiting.values()].map(({ approval }) => approval);
  }

  asking(): string | null {
    const approval = this.#waiting.values().next().value?.approval;
    if (approval === undefined) return null;
    return approval.questions ? 'Has a question' : `Asks to run ${nameOfRequest(approval)}`;
  }

  ask(request: Request, withdrawn: AbortSignal): Promise<Settlement> {
    const digest = callDigest(request);
    const approval = toApproval(request, this.#context);
    const retry = this.#retries.get(digest);
    this.#retries.delete(digest);
    const hasNewWarning = request.prompt?.isWarning === true && approval.why !== retry?.seenWhy;
    if (retry && Date.now() < retry.validUntil && !hasNewWarning)
      return Promise.resolve({ type: 'allow', always: false, seenWhy: retry.seenWhy });

    // The same call in tick after tick is one request.
    this.#forget((earlier) => earlier.digest === digest);
    const { promise, resolve } = Promise.withResolvers<Settlement>();
    const settle = (settlement: Settlement): void => {
      const waiting = this.#waiting.get(approval.id);
      if (waiting === undefined) return;
      this.#waiting.delete(approval.id);
      this.#setAlarm();
      if (settlement.type === 'expired' || (settlement.type === 'withdrawn' && !this.#wasInterrupted()))
        this.#keep(waiting);
      resolve(settlement);
      this.#changed();
    };
    void request.call.contested?.then(() => settle({ type: 'expired' }));
    withdrawn.addEventListener('abort', () => settle({ type: 'withdrawn' }));
    this.#waiting.set(approval.id, { approval, digest, request, settle });
    this.#setAlarm();
    this.#changed();
    return promise;
  }

  /** For a request on this agent's list. */
  answer(approval: Approval, { allow, always = false, reason, answers = {} }: Answer): Result<null> {
    const waiting = this.#waiting.get(approval.id);
    if (!allow) {
      waiting?.settle({ type: 'deny', reason: reason?.trim() ? reason : null });
      return this.#dismiss(approval);
    }
    const unanswered = approval.questions?.find(({ question }) => !answers[question]?.trim());
    if (unanswered)
      return fail(
        'bad-answer',
        `"${unanswered.question}" has no answer.`,
        'Answer each question, or deny the request.',
      );
    if (always && approval.alwaysRules.length === 0) {
      return fail(
        'bad-answer',
        `No rule that could be saved would settle this call. ${approval.why}`,
        'Allow it once, or deny it.',
      );
    }

    if (waiting)
      waiting.settle({
        type: 'allow',
        always,
        seenWhy: approval.why,
        answers: answersFor(waiting.request.call, approval, answers),
      });
    else this.#retry(approval, answers);
    this.#dismiss(approval);
    return always ? this.#saveRules(approval.alwaysRules) : ok(null);
  }

  settleBy(decide: (call: PendingCall) => Decision): void {
    for (const { request, settle } of [...this.#waiting.values()]) {
      const decision = decide(request.call);
      const isSettled = decision.verdict === 'off' || (decision.verdict === 'allow' && request.prompt === null);
      if (isSettled) settle({ type: 'ruled', decision });
    }
  }

  /** Nobody can answer while the computer sleeps, so a wait keeps its length. */
  timeJumped(byMs: number): void {
    for (const retry of this.#retries.values()) retry.validUntil += byMs;
    for (const waiting of this.#waiting.values()) {
      const { expiresAt } = waiting.approval;
      if (expiresAt !== null) waiting.approval = { ...waiting.approval, expiresAt: expiresAt + byMs };
    }
    this.#setAlarm();
    if (this.#waiting.size > 0) this.#onChange();
  }

  #setAlarm(): void {
    this.#alarm.clear();
    this.#alarm.set(Math.min(...[...this.#waiting.values()].map(({ approval }) => approval.expiresAt ?? Infinity)));
  }

  #expire(): void {
    // This may be the first timer to fire after a sleep, and any input has the clock checked.
    this.#context.dispatch({ type: 'poke' });
    for (const { approval, settle } of [...this.#waiting.values()]) {
      if ((approval.expiresAt ?? Infinity) <= Date.now()) settle({ type: 'expired' });
    }
    this.#setAlarm();
  }

  #retry(approval: Approval, answers: Record<string, string>): void {
    const digest = this.#unanswered.find((request) => request.approval.id === approval.id)?.digest;
    if (digest !== undefined && !approval.questions)
      this.#retries.set(digest, { validUntil: Date.now() + RETRY_VALID_MS, seenWhy: approval.why });
    this.#context.dispatch({ type: 'say', message: retryMessage(approval, answers), instead: false });
  }

  #saveRules(rules: string[]): Result<null> {
    const { agent, redefine } = this.#context;
    const saved = redefine({
      tools: rules.reduce((tools, rule) => withRule(tools, rule, 'allow'), agent().definition.tools),
    });
    return saved.ok ? ok(null) : saved;
  }

  /** A request that is lost with the child or the app is kept. One that a person cut short is not. */
  #wasInterrupted(): boolean {
    const { dormant, turn, want } = this.#context.state();
    return !dormant && (want === 'stopped' || Boolean(turn?.stop));
  }

  #keep({ approval, digest }: StoredRequest): void {
    const { database, writes } = this.#context;
    const request = { approval: { ...approval, expired: true }, digest };
    const room = this.#unanswered.slice(1 - MAX_UNANSWERED);
    this.#forget((earlier) => earlier.digest === digest || !room.includes(earlier));
    this.#unanswered.push(request);
    writes.add(() => writeRequest(database, request));
  }

  #dismiss({ id, expired }: Approval): Result<null> {
    this.#forget(({ approval }) => approval.id === id);
    if (expired) this.#changed();
    return ok(null);
  }

  #forget(isDone: (request: StoredRequest) => boolean): void {
    const { database, writes } = this.#context;
    for (const { approval } of this.#unanswered.filter(isDone)) writes.add(() => deleteRequest(database, approval.id));
    this.#unanswered = this.#unanswered.filter((request) => !isDone(request));
  }

  #changed(): void {
    this.#onChange();
    this.#context.dispatch({ type: 'poke' });
  }
}
