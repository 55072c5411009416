import type { Answer, MethodName, Params } from '../../shared/api/contract.ts';
import type { Bridge, DesktopAnswer, DesktopMethod, DesktopParams } from '../../shared/bridge.ts';
import type { Result } from '../../shared/problem.ts';
import { machineInView } from './machine-in-view.ts';
import { toast, toastProblem } from './toasts.ts';

declare global {
  interface Window {
    tickwork: Bridge;
  }
}

export function desktop<Name extends DesktopMethod>(
  method: Name,
  params: DesktopParams<Name>,
): Promise<Result<DesktopAnswer<Name>>> {
  return parsed(window.tickwork.desktop(method, params));
}

/** A call goes to the machine of the ids in it. One that has only a folder goes to the machine in view. */
export function call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Answer<Name>>> {
  const values: unknown[] = [params, ...Object.values<unknown>(params)];
  const namesFolder = values.some((value) => value instanceof Object && 'folder' in value);
  return namesFolder ? callOn(machineInView(), method, params) : parsed(window.tickwork.call(method, params));
}

export function callOn<Name extends MethodName>(
  machine: number,
  method: Name,
  params: Params<Name>,
): Promise<Result<Answer<Name>>> {
  return parsed(window.tickwork.call(method, { ...params, machine }));
}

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

async function parsed<Value>(json: Promise<string>): Promise<Result<Value>> {
  return JSON.parse(await json) as Result<Value>;
}
