import type { ApiClient } from '../../../shared/api/contract.ts';
import { describeProblem, type Problem } from '../../../shared/problem.ts';
import { textPrinter } from '../timeline/text-printer.ts';

/** No wait mends these. */
const LASTING = ['database-damaged', 'database-gone'];
const PASSING = ['disk-full', 'storage-failed'];

export function isOfStorage({ code }: Problem): boolean {
  return LASTING.includes(code) || PASSING.includes(code);
}

/**
 * Tells of a hold for the storage, which no timeline can, since it could not be written there. Resolves with a fault
 * that leaves the run nothing to wait for.
 */
export async function followStorage(api: ApiClient): Promise<Problem> {
  const { promise, resolve } = Promise.withResolvers<Problem>();
  const printer = textPrinter('');
  let toldCode: string | undefined;

  function tell(problem: Problem | null): void {
    if (problem?.code === toldCode) return;
    toldCode = problem?.code;
    if (problem === null) printer.remark({ text: 'The database takes writes again.', tone: 'good' });
    else if (LASTING.includes(problem.code)) resolve(problem);
    else printer.remark({ text: `All agents are held: ${describeProblem(problem)}`, tone: 'error' });
  }

  api.onPushes((pushes) => {
    for (const push of pushes) if (push.type === 'fleet') tell(push.status.problem);
  });
  const status = await api.call('app.status', {});
  tell(status.ok ? status.value.problem : null);
  return promise;
}
