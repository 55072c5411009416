import { ok } from '../../../../shared/problem.ts';
import { type Handlers, supervised } from '../app.ts';

export const approvalHandlers: Handlers<'approvals.list' | 'approvals.answer'> = {
  'approvals.list': ({ fleet }) => ok(fleet.tooling.list()),
  'approvals.answer': supervised(({ fleet }, answer) => fleet.tooling.answer(answer)),
};
