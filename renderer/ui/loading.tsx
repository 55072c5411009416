import type { ReactElement } from 'react';

/** It fades in late, so that a quick load shows nothing. */
export function Loading({ what }: { what: string }): ReactElement {
  return <p className="grid flex-1 animate-late place-items-center p-8 text-muted">Loading {what}…</p>;
}
