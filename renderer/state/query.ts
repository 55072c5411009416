import { useEffect, useMemo, useState } from 'react';
import type { Answer, MethodName, Params } from '../../shared/api/contract.ts';
import type { Problem, Result } from '../../shared/problem.ts';
import { call, callOn } from './api.ts';
import { Asking } from './asking.ts';
import { useMachineNews } from './machines.ts';

export interface Query<Value> {
  /** Undefined until the first answer. It stays while a refresh is under way. */
  value: Value | undefined;
  problem: Problem | undefined;
  refresh: () => void;
}

/** The latest answer to each method that was asked ahead, until a query shows it. */
const answersAhead = new Map<MethodName, { question: string; result: Result<unknown> }>();

/** So that a query that is about to be made has an answer to show in its first frame. */
export async function askAhead<Name extends MethodName>(method: Name, params: Params<Name>): Promise<void> {
  answersAhead.set(method, { question: JSON.stringify(params), result: await call(method, params) });
}

/** Asks the core, and again whenever `params` or `version` changes. A hidden window asks again once it is shown. */
export function useQuery<Name extends MethodName>(
  method: Name,
  params: Params<Name>,
  version: number | string = 0,
  machine?: number,
): Query<Answer<Name>> {
  const question = JSON.stringify(params);
  // Asked in the render and not after it, so that the core works while the rest of the screen is being built.
  const asking = useMemo(() => {
    const asked = JSON.parse(question) as Params<Name>;
    return new Asking(() => (machine === undefined ? call(method, asked) : callOn(machine, method, asked)));
  }, [method, question, machine]);
  const [answer, setAnswer] = useState<{ asking: unknown; result: Result<Answer<Name>> } | undefined>(() => {
    const ahead = answersAhead.get(method);
    return ahead?.question === question ? { asking, result: ahead.result as Result<Answer<Name>> } : undefined;
  });
  useEffect(() => void answersAhead.delete(method), [method]);
  useEffect(() => asking.listen((result) => setAnswer({ asking, result })), [asking]);
  const news = useMachineNews(method, (params as { agentId?: number }).agentId);
  useEffect(() => asking.keepUpWith(`${String(version)} ${String(news)}`), [asking, version, news]);

  const result = answer?.asking === asking ? answer.result : undefined;
  return {
    value: result?.ok ? result.value : undefined,
    problem: result?.ok === false ? result.problem : undefined,
    refresh: asking.refresh,
  };
}
