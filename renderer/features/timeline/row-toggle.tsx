import { ChevronRight } from 'lucide-react';
import { createContext, type ReactElement, type ReactNode, use } from 'react';
import { toggleRow } from '../../state/timeline.ts';

/** For rows that are shown outside the agent's timeline. */
export const ToggleRow = createContext(toggleRow);

interface RowToggleProps {
  row: { key: string; isOpen: boolean };
  children: ReactNode;
}

/** A row's one line, which opens and closes what lies under it. */
export function RowToggle({ row, children }: RowToggleProps): ReactElement {
  const toggle = use(ToggleRow);
  return (
    <button
      aria-expanded={row.isOpen}
      className="flex h-9 w-full min-w-0 items-center gap-2 px-3.5 text-left whitespace-nowrap -outline-offset-2 hover:bg-hover/40"
      onClick={() => {
        toggle(row.key);
      }}
    >
      {children}
    </button>
  );
}

export function Chevron({ isOpen }: { isOpen: boolean }): ReactElement {
  return <ChevronRight size={14} className={`shrink-0 text-muted transition-transform ${isOpen ? 'rotate-90' : ''}`} />;
}
