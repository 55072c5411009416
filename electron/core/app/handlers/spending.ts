import { ok } from '../../../../shared/problem.ts';
import { readTotals } from '../../store/spending.ts';
import type { Handlers } from '../app.ts';

export const spendingHandlers: Handlers<'spending.totals'> = {
  'spending.totals': ({ database }, { edges }) =>
    ok(edges.slice(1).map((end, index) => readTotals(database, edges[index] ?? end, end))),
};
