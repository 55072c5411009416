import { addSpend, type Entry, type Spend } from '../../../../shared/ledger.ts';
import type { Database } from '../../store/database.ts';
import { saveEntry } from '../../store/entries.ts';
import { addToPromptCost, addToSpendTotals } from '../../store/totals.ts';
import type { Journal } from '../journal.ts';

/** Adds what `background` has spent to the ended turn that it follows from, and gives that turn's new state. */
export function chargeLate(
  { database, journal }: { database: Database; journal: Journal },
  { cause, background }: { cause: Entry; background: Entry },
  spend: Spend,
): Entry {
  const at = Date.now();
  const entry = { ...cause, ...addSpend(cause, spend) };
  journal.announce({ type: 'late-cost', entry }, () => {
    saveEntry(database, entry);
    addToPromptCost(database, entry, spend.costUsd);
    // After a clear, it is no longer the tick's conversation that grows.
    addToSpendTotals(database, background, spend, at);
  });
  return entry;
}
