import { useCallback, useEffect, useRef, useState } from 'react';
import type { Answer, MethodName, Params } from '../../shared/api/contract.ts';
import type { Problem, Result } from '../../shared/problem.ts';
import { call } from './api.ts';

/** An agent that ticks ten times a second must not make each of its queries run as often. */
const REFRESH_GAP_MS = 250;

export interface Query<Value> {
  /** Undefined until the first answer. It stays while a refresh is under way. */
  value: Value | undefined;
  problem: Problem | undefined;
  refresh: () => void;
}

/** Asks the core, and again whenever `params` or `version` changes. */
export function useQuery<Name extends MethodName>(
  method: Name,
  params: Params<Name>,
  version: number | string = 0,
): Query<Answer<Name>> {
  const question = JSON.stringify(params);
  const [answer, setAnswer] = useState<{ question: string; result: Result<Answer<Name>> }>();
  const ask = useRef<() => void>(null);

  useEffect(() => {
    let isCurrent = true;
    ask.current = oneAtATime(async () => {
      if (!isCurrent) return;
      const result = await call(method, JSON.parse(question) as Params<Name>);
      setAnswer((known) => (isCurrent ? { question, result } : known));
    });
    return () => {
      isCurrent = false;
    };
  }, [method, question]);

  const refresh = useCallback(() => ask.current?.(), []);
  useEffect(refresh, [refresh, method, question, version]);

  const result = answer?.question === question ? answer.result : undefined;
  return {
    value: result?.ok ? result.value : undefined,
    problem: result?.ok === false ? result.problem : undefined,
    refresh,
  };
}

/** Requests that come while the work runs, or just after, merge into one more run. */
function oneAtATime(work: () => Promise<void>): () => void {
  let isWanted = false;
  let isRunning = false;
  async function drain(): Promise<void> {
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work();
      await new Promise((resolve) => setTimeout(resolve, REFRESH_GAP_MS));
    }
    isRunning = false;
  }
  return () => {
    isWanted = true;
    if (!isRunning) void drain();
  };
}
