import type { Entry, Verdict } from '../../../../shared/ledger.ts';
import type { Journal } from '../../journal/journal.ts';
import type { Turns } from './turns.ts';
import type { Unseen, UnseenSpending } from './unseen-spending.ts';

const ROWS: Record<Unseen['spender'], { kind: Entry['kind']; verdict: Verdict }> = {
  terminal: {
    kind: 'message',
    verdict: { outcome: 'worked', reasonCode: 'take-over', reason: 'Spent in the terminal during a take-over' },
  },
  child: {
    kind: 'background',
    verdict: { outcome: 'interrupted', reasonCode: 'unseen', reason: 'Spent after Tickwork had ended' },
  },
};

/** A child that ends in the middle of its work may not have reported its last replies. */
export async function chargeUnreported(turns: Turns, unseen: UnseenSpending): Promise<void> {
  if (turns.own === null && turns.background === null && turns.backgroundTasks === 0) return;
  await unseen.settle(({ spend }) => turns.charge(turns.current(), spend));
}

/** Gives spending that belongs to no open turn a row of its own. */
export function recordUnseen(
  journal: Journal,
  { spender, sessionId, spend, at }: Unseen,
  onSpend: (usd: number, at: number) => void,
): void {
  onSpend(spend.costUsd, at);
  const { kind, verdict } = ROWS[spender];
  journal.close(journal.charge(journal.open({ kind, sessionId }), spend, at), verdict);
}
