import type { Answer, MethodName, Params } from '../../shared/api/contract.ts';
import type { Bridge } from '../../shared/bridge.ts';
import type { Result } from '../../shared/problem.ts';
import { toast, toastProblem } from './toasts.ts';

declare global {
  interface Window {
    tickwork: Bridge;
  }
}

export const { call, desktop } = window.tickwork;

/** `call`, for a click: a failure is shown as a toast, and so is `done` after a success. */
export async function attempt<Name extends MethodName>(
  method: Name,
  params: Params<Name>,
  done?: string,
): Promise<Result<Answer<Name>>> {
  const result = await call(method, params);
  if (!result.ok) toastProblem(result.problem);
  else if (done !== undefined) toast(done);
  return result;
}
