import { useEffect } from 'react';

const lastAnswers = new Map<string, { question: string; value: unknown }>();

/**
 * Until `value` comes, gives what this place on the screen last showed for the same question. A screen that the user
 * returns to is then whole in its first frame, however far away its machines are.
 */
export function useLastAnswer<Value>(place: string, question: string, value: Value | undefined): Value | undefined {
  useEffect(() => {
    if (value !== undefined) lastAnswers.set(place, { question, value });
  }, [place, question, value]);
  const last = lastAnswers.get(place);
  return value ?? (last?.question === question ? (last.value as Value) : undefined);
}
