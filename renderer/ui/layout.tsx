import type { ReactElement, ReactNode } from 'react';

/** A screen that is not an agent's: a title, its controls, and a body that scrolls. */
export function Page(props: { title: string; actions?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <>
      <header className="flex h-15 shrink-0 items-center gap-2 px-6">
        <h1 className="flex-1 text-xl font-semibold">{props.title}</h1>
        {props.actions}
      </header>
      <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-6 pb-6">{props.children}</div>
    </>
  );
}

/** The column to the right of a tab's main part. */
export function SidePanel({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <aside
      aria-label={label}
      className="flex w-[31%] max-w-130 min-w-66 shrink-0 flex-col gap-3 overflow-y-auto border-l px-5 py-4"
    >
      {children}
    </aside>
  );
}

export function Section(props: { title: string; hint?: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={props.title} className="space-y-2.5">
      <div>
        <h2 className="font-semibold">{props.title}</h2>
        {props.hint !== undefined && <p className="text-sm text-muted">{props.hint}</p>}
      </div>
      {props.children}
    </section>
  );
}
