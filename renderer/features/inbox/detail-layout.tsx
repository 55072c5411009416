import type { ReactElement, ReactNode } from 'react';

/** What an item says scrolls, and its answers stay in view. */
export function DetailLayout({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <>
      <div
        data-body
        role="group"
        aria-label="Detail"
        tabIndex={0}
        className="min-h-0 flex-1 space-y-2 overflow-y-auto px-3.5 py-2.5 wrap-anywhere -outline-offset-2"
      >
        {children}
      </div>
      {actions && <div className="flex shrink-0 flex-wrap gap-1.5 border-t px-3.5 py-2 *:px-2.5">{actions}</div>}
    </>
  );
}
