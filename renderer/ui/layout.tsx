import type { ReactElement, ReactNode } from 'react';
import { ResizeHandle, usePanelSize } from './resize-handle.tsx';

/** On a very wide screen the content stays together in the middle, so that the eye can follow a row. */
const MARGINS = 'px-[max(1.5rem,50%-50rem)]';

/** A screen that is not an agent's: a title, its controls, and a body that scrolls. */
export function Page(props: { title: string; actions?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <>
      <header className={`flex h-15 shrink-0 items-center gap-2 ${MARGINS}`}>
        <h1 className="flex-1 text-xl font-semibold">{props.title}</h1>
        {props.actions}
      </header>
      <div className={`flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto pb-6 ${MARGINS}`}>{props.children}</div>
    </>
  );
}

/** The column to the right of a tab's main part. */
export function SidePanel(props: { label: string; wide?: boolean; children: ReactNode }): ReactElement {
  const { label, wide = false, children } = props;
  const width = usePanelSize(label);
  return (
    <aside
      aria-label={label}
      className={`relative flex max-w-[max(16.5rem,100%-27rem)] min-w-66 shrink-0 border-l ${wide ? 'w-[clamp(25rem,36%,38rem)]' : 'w-[min(31%,32.5rem)]'}`}
      style={{ width }}
    >
      <ResizeHandle panel={label} edge="left" />
      <div className="@container flex min-w-0 flex-1 flex-col gap-3 overflow-y-auto px-5 py-4">{children}</div>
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
