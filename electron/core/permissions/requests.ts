import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { CheckedParams } from '../../../shared/api/contract.ts';
import { type Approval, nameOfRequest } from '../../../shared/approval.ts';
import { durationMs, HOUR_MS } from '../../../shared/duration.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { withOpening } from '../../../shared/sandbox/rules.ts';
import { withRule } from '../../../shared/scope/edit-rules.ts';
import type { PendingCall } from '../interfaces/calls.ts';
import type { Journal } from '../journal/journal.ts';
import { Alarm } from '../process/alarm.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { deleteRequest, readRequests, type StoredRequest, writeRequest } from '../store/requests.ts';
import type { Decision } from './call.ts';
import { answersFor, callDigest, type Request, retryMessage, toApproval } from './request-forms.ts';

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

export interface RequestsNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'shown'>;
  definition: () => Pick<AgentDefinition, 'tools' | 'limits' | 'sandbox'>;
  redefine: (changes: Partial<Pick<AgentDefinition, 'tools' | 'sandbox'>>) => Result<unknown>;
  say: (message: { text: string; context: string }) => void;
  /** A person has cut the turn short. A request that is lost with the child or the app is kept, and that one is not. */
  wasInterrupted: () => boolean;
  /** Notices a sleep, which then arrives through `timeJumped`. */
  checkClock: () => void;
  onChange: () => void;
}

/** One agent's calls that wait for a person, and those that waited in vain. */
export class Requests {
  readonly #needs: RequestsNeeds;
  readonly #waiting = new Map<string, Waiting>();
  /** The calls that were allowed late and may run once, with the reason that stood on the request. */
  readonly #retries = new Map<string, { validUntil: number; seenWhy: string }>();
  readonly #alarm = new Alarm(() => this.#expire());
  #unanswered: StoredRequest[];

  constructor(needs: RequestsNeeds) {
    this.#needs = needs;
    this.#unanswered = readRequests(needs.store.database, needs.store.agentId);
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
    const { store, journal, definition } = this.#needs;
    const waitMs = durationMs(definition().limits.approvalWait);
    const digest = callDigest(request);
    const approval = toApproval(request, { agentId: store.agentId, waitMs, journal });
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
      if (settlement.type === 'expired' || (settlement.type === 'withdrawn' && !this.#needs.wasInterrupted()))
        this.#keep(waiting);
      resolve(settlement);
      this.#needs.onChange();
    };
    void request.call.contested?.then(() => settle({ type: 'expired' }));
    withdrawn.addEventListener('abort', () => settle({ type: 'withdrawn' }));
    this.#waiting.set(approval.id, { approval, digest, request, settle });
    this.#setAlarm();
    this.#needs.onChange();
    return promise;
  }

  /** For a request on this agent's list. */
  answer(
    approval: Approval,
    { allow, preset = false, always: isAlways = false, reason, answers = {} }: Answer,
  ): Result<null> {
    const always = isAlways || preset;
    const saving = (preset ? approval.host?.preset : approval.alwaysRules) ?? [];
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
    if (always && saving.length === 0) {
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
    return always ? this.#saveRules(saving, approval) : ok(null);
  }

  settleBy(decide: (call: PendingCall) => Decision): void {
    for (const { request, settle } of [...this.#waiting.values()]) {
      if (request.host) continue;
      const decision = decide(request.call);
      const isSettled = decision.verdict === 'off' || (decision.verdict === 'allow' && request.prompt === null);
      if (isSettled) settle({ type: 'ruled', decision });
    }
  }

  settleHosts(isListed: (host: string) => boolean): void {
    for (const { request, settle } of [...this.#waiting.values()]) {
      if (request.host && isListed(request.host.name)) settle({ type: 'ruled', decision: request.decision });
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
    if (this.#waiting.size > 0) this.#needs.onChange();
  }

  #setAlarm(): void {
    this.#alarm.clear();
    this.#alarm.set(Math.min(...[...this.#waiting.values()].map(({ approval }) => approval.expiresAt ?? Infinity)));
  }

  #expire(): void {
    // This may be the first timer to fire after a sleep.
    this.#needs.checkClock();
    for (const { approval, settle } of [...this.#waiting.values()]) {
      if ((approval.expiresAt ?? Infinity) <= Date.now()) settle({ type: 'expired' });
    }
    this.#setAlarm();
  }

  #retry(approval: Approval, answers: Record<string, string>): void {
    const digest = this.#unanswered.find((request) => request.approval.id === approval.id)?.digest;
    if (digest !== undefined && !approval.questions)
      this.#retries.set(digest, { validUntil: Date.now() + RETRY_VALID_MS, seenWhy: approval.why });
    this.#needs.say(retryMessage(approval, answers));
  }

  #saveRules(rules: string[], { host }: Approval): Result<null> {
    const { tools, sandbox } = this.#needs.definition();
    const saved = this.#needs.redefine(
      host
        ? { sandbox: withOpening(sandbox, { list: 'hosts', values: rules }) }
        : { tools: rules.reduce((others, rule) => withRule(others, rule, 'allow'), tools) },
    );
    return saved.ok ? ok(null) : saved;
  }

  #keep({ approval, digest }: StoredRequest): void {
    const { database, writes } = this.#needs.store;
    const request = { approval: { ...approval, expired: true }, digest };
    const room = this.#unanswered.slice(1 - MAX_UNANSWERED);
    this.#forget((earlier) => earlier.digest === digest || !room.includes(earlier));
    this.#unanswered.push(request);
    writes.add(() => writeRequest(database, request));
  }

  #dismiss({ id, expired }: Approval): Result<null> {
    this.#forget(({ approval }) => approval.id === id);
    if (expired) this.#needs.onChange();
    return ok(null);
  }

  #forget(isDone: (request: StoredRequest) => boolean): void {
    const { database, writes } = this.#needs.store;
    for (const { approval } of this.#unanswered.filter(isDone)) writes.add(() => deleteRequest(database, approval.id));
    this.#unanswered = this.#unanswered.filter((request) => !isDone(request));
  }
}
