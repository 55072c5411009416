import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps): ReactElement {
  return (
    <div className="flex h-full flex-1 flex-col items-center justify-center gap-1.5 p-8 text-center">
      <div className="mb-2 card p-2.5 text-muted">
        <Icon size={20} />
      </div>
      <h2 className="text-lg font-semibold">{title}</h2>
      <div className="max-w-110 wrap-anywhere whitespace-pre-line text-muted">{children}</div>
      {actions !== undefined && <div className="mt-3 flex gap-2">{actions}</div>}
    </div>
  );
}
