import { type ComponentType, type ReactElement, useEffect, useState } from 'react';
import { Loading } from './loading.tsx';

type Loaded<Props> = { Component: ComponentType<Props> } | { error: unknown };

/**
 * A component whose code is loaded when it is first shown. React's own `lazy` holds a fallback for 300 ms, which is
 * many times what a read from disk takes. With `what`, a slow load says that it is loading.
 */
export function lazily<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  what?: string,
): ComponentType<Props> {
  let loaded: Loaded<Props> | null = null;
  let loading: Promise<Loaded<Props>> | undefined;

  function start(): Promise<Loaded<Props>> {
    return (loading ??= load().then(
      (Component) => (loaded = { Component }),
      (error: unknown) => (loaded = { error }),
    ));
  }

  return function Lazily(props: Props): ReactElement | null {
    const [outcome, setOutcome] = useState(loaded);
    useEffect(() => void start().then(setOutcome), []);
    if (outcome === null) return what === undefined ? null : <Loading what={what} />;
    if ('error' in outcome) throw outcome.error;
    return <outcome.Component {...props} />;
  };
}
