import type { Payer } from '../../../../shared/status.ts';
import type { UsageReport } from '../../interfaces/child-messages.ts';
import type { ChildAccount } from '../../interfaces/driver.ts';
import type { Journal } from '../../journal/journal.ts';

/** What the fleet keeps of one agent's money. */
export interface Money {
  spend: (usd: number, at: number) => void;
  addTick: (at: number) => void;
  today: (now: number) => { spentUsd: number; limitUsd: number | null };
  reportUsage: (accountKey: string, model: string | null, report: UsageReport) => void;
  forgetRefusals: (accountKey: string, model: string | null) => void;
  billsExtraUsage: (accountKey: string, model: string | null) => boolean;
}

export interface AgentAccountNeeds {
  journal: Pick<Journal, 'note'>;
  money: Pick<Money, 'reportUsage' | 'forgetRefusals' | 'billsExtraUsage'>;
  /** A window shows the payer all the time; a terminal is told once. */
  attended: boolean;
  model: () => string | null;
}

/** The account that an agent's latest child bills. */
export class AgentAccount {
  current: ChildAccount | null = null;
  readonly #needs: AgentAccountNeeds;

  constructor(needs: AgentAccountNeeds) {
    this.#needs = needs;
  }

  get model(): string | null {
    return this.#needs.model();
  }

  get payer(): Payer | null {
    if (this.current === null) return null;
    const { key, payer } = this.current;
    return this.#needs.money.billsExtraUsage(key, this.model)
      ? { ...payer, label: 'subscription, extra usage' }
      : payer;
  }

  found(account: ChildAccount): void {
    const { journal, attended } = this.#needs;
    const { label, kind, overridesLogin } = account.payer;
    const before = this.current;
    this.current = account;
    if (label === before?.payer.label || kind === 'nobody' || (attended && before === null)) return;
    if (overridesLogin) journal.note('warning', `Billed to an ${label}, which overrides your subscription login`);
    else journal.note('info', `Billed to: ${label}`);
  }

  reportUsage(report: UsageReport): void {
    if (this.current) this.#needs.money.reportUsage(this.current.key, this.model, report);
  }

  /** A refused request costs nothing, so trying is the way to learn whether a limit still stands. */
  recheck(): void {
    if (this.current) this.#needs.money.forgetRefusals(this.current.key, this.model);
  }
}
