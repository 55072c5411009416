import type { LucideIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';

export function Card(props: { title: string; hint: string; actions?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <section aria-label={props.title} className="card">
      <header className="flex items-center gap-2 px-3.5 py-2.25">
        <div className="flex min-w-0 flex-1 flex-wrap gap-x-2">
          <h2 className="font-semibold">{props.title}</h2>
          <p className="text-muted">{props.hint}</p>
        </div>
        {props.actions}
      </header>
      <ul className="divide-y border-t empty:hidden">{props.children}</ul>
    </section>
  );
}

interface RowProps {
  icon: LucideIcon;
  title: ReactNode;
  detail: ReactNode;
  actions?: ReactNode;
  /** Below the rest, across the row. */
  children?: ReactNode;
}

/** One setting, in words. */
export function Row({ icon: Icon, title, detail, actions, children }: RowProps): ReactElement {
  return (
    <li className="px-3.5 py-2.25">
      <div className="flex items-start gap-2.5">
        <Icon size={15} className="mt-0.75 shrink-0 text-muted" />
        <div className="min-w-0 flex-1 wrap-anywhere">
          <p className="font-medium [&_code]:text-sm [&_code]:font-normal">{title}</p>
          <p className="text-sm text-muted">{detail}</p>
        </div>
        <div className="flex items-center gap-2 self-center">{actions}</div>
      </div>
      <div className="mt-2 pl-6.25 empty:hidden">{children}</div>
    </li>
  );
}

interface EditButtonProps {
  /** Completes the button's name, since a page has many. */
  subject: string;
  verb?: string;
  dialog: (close: () => void) => ReactNode;
}

export function EditButton({ subject, verb = 'Edit', dialog }: EditButtonProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        aria-label={`${verb} ${subject}`}
        onClick={() => {
          setOpen(true);
        }}
      >
        {verb}
      </Button>
      {isOpen &&
        dialog(() => {
          setOpen(false);
        })}
    </>
  );
}
