import { inspect } from 'node:util';
import type { Push } from '../../../shared/api/push.ts';
import type { Approval } from '../../../shared/approval.ts';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import type { Agents } from './agents.ts';
import { type Alert, Alerts } from './alerts.ts';
import type { Channel } from './channel-file.ts';
import { isReportDue, morningReport } from './morning-report.ts';
import { Pace } from './pace.ts';
import type { Sender, Trouble } from './sender.ts';
import { messageOfAlerts } from './wording.ts';

/** One cause, such as a usage limit, reaches every agent within this. */
const GATHER_MS = 2 * SECOND_MS;
/** More requests at once are a storm, and share one message. */
const MAX_ASKED_SINGLY = 3;

export interface CourierNeeds {
  agents: Agents;
  channel: () => Pick<Channel, 'details' | 'report' | 'reportedAt'>;
  sender: () => Promise<Sender>;
  /** From when nobody counts as at the window, by `performance.now()`. */
  awayAt: () => number;
  onAttempt: (trouble: Trouble | null) => void;
  onReported: () => void;
  log: (message: string) => void;
}

/** Decides what one channel is sent, and when. An alert waits here until it has gone out, or is over. */
export class Courier {
  readonly #needs: CourierNeeds;
  readonly #alerts = new Alerts({ keepsUnanswered: true });
  readonly #pace = new Pace();
  #gatheredAt: number | null = null;
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> | null = null;
  #isStopped = false;

  constructor(needs: CourierNeeds) {
    this.#needs = needs;
    const statuses = needs.agents.statuses().map((status) => ({ type: 'agent', status }) as const);
    this.receive([...statuses, { type: 'approvals', approvals: needs.agents.approvals() }]);
  }

  receive(pushes: Push[]): void {
    for (const push of pushes) this.#alerts.receive(push, performance.now());
    this.#alerts.drop(({ agentId }) => this.#needs.agents.isMuted(agentId));
    this.plan();
  }

  /** The window has shown it all. Only a request that still waits goes out, if the user leaves without answering. */
  looked(): void {
    const waiting = this.#approvalsOf(this.#alerts.unseen).filter(({ expired }) => !expired);
    this.#alerts.drop(({ key }) => !waiting.some(({ id }) => id === key));
    if (this.#isReportDue()) this.#needs.onReported();
    this.plan();
  }

  answered(): void {
    this.#pace.answered();
    this.plan();
  }

  /** A test got through. */
  recovered(): void {
    this.#pace.recovered();
    this.plan();
  }

  plan(): void {
    clearTimeout(this.#timer);
    if (this.#isStopped || this.#sending) return;
    const now = performance.now();
    const { unseen } = this.#alerts;
    if (unseen.length === 0 && !this.#isReportDue()) {
      this.#gatheredAt = null;
      // A timer counts no sleep, so the clock is read instead.
      if (this.#needs.channel().report !== null) this.#timer = setTimeout(() => this.plan(), MINUTE_MS).unref();
      return;
    }
    this.#gatheredAt ??= now + GATHER_MS;
    const isUrgent = this.#approvalsOf(unseen).some(({ expired }) => !expired);
    const dueAt = Math.max(this.#gatheredAt, this.#pace.nextAt(isUrgent), this.#needs.awayAt());
    if (dueAt > now) this.#timer = setTimeout(() => this.plan(), Math.min(dueAt - now, MINUTE_MS)).unref();
    else this.#sending = this.#send();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  /** `run` ends as soon as its agent is done, and that is just what the user wants to hear. */
  async sendLast(): Promise<void> {
    this.stop();
    await this.#sending;
    this.#alerts.drop(({ kind }) => kind === 'approval');
    const mayBeSent = this.#needs.awayAt() <= performance.now() && !this.#pace.isFailing;
    if (this.#alerts.unseen.length > 0 && mayBeSent) await this.#send();
  }

  async #send(): Promise<void> {
    const { sender, onAttempt, log } = this.#needs;
    const trouble = await sender()
      .then((opened) => (this.#alerts.unseen.length > 0 ? this.#sendAlerts(opened) : this.#sendReport(opened)))
      .catch((error: unknown): Trouble => {
        log(`Sending an alert failed: ${inspect(error)}`);
        return { kind: 'down', detail: 'a fault of Tickwork’s own; see tickwork.log' };
      });
    if (trouble) this.#pace.failed(trouble, performance.now());
    else this.#pace.sent(performance.now());
    onAttempt(trouble);
    this.#gatheredAt = null;
    this.#sending = null;
    this.plan();
  }

  async #sendAlerts({ ask, tell }: Sender): Promise<Trouble | null> {
    const { agents, channel } = this.#needs;
    const due = new Set(this.#alerts.unseen);
    const asked = this.#approvalsOf([...due]);
    if (ask && asked.length <= MAX_ASKED_SINGLY) {
      for (const approval of asked) {
        const trouble = await ask(approval);
        if (isOver(trouble)) this.#alerts.drop(({ key }) => key === approval.id);
        if (trouble) return trouble;
      }
    }
    const rest = this.#alerts.unseen.filter((alert) => due.has(alert));
    if (rest.length === 0) return null;
    const wording = { details: channel().details, approvals: this.#approvalsOf(rest), nameOf: agents.nameOf };
    const trouble = await tell(messageOfAlerts(rest, wording));
    if (isOver(trouble)) this.#alerts.drop((alert) => due.has(alert));
    return trouble;
  }

  async #sendReport({ tell }: Sender): Promise<Trouble | null> {
    const { agents, onReported } = this.#needs;
    if (!this.#isReportDue()) return null;
    const report = await agents.call('report.read', { since: Date.now() - DAY_MS });
    if (!report.ok) throw new Error(report.problem.cause);
    const trouble = await tell(morningReport(report.value.agents, agents.statuses()));
    if (isOver(trouble)) onReported();
    return trouble;
  }

  #isReportDue(): boolean {
    return isReportDue(this.#needs.channel(), Date.now());
  }

  #approvalsOf(alerts: Alert[]): Approval[] {
    return this.#needs.agents.approvals().filter(({ id }) => alerts.some(({ key }) => key === id));
  }
}

/** A message that the service rejects would be rejected again, and hold up all that follow. */
function isOver(trouble: Trouble | null): boolean {
  return trouble === null || trouble.kind === 'rejected';
}
