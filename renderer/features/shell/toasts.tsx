import { Check, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { dismissToast, useToasts } from '../../state/toasts.ts';
import { IconButton } from '../../ui/button.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';

/** Nothing here covers the screen: a confirmation floats over the sidebar, and a problem takes room of its own. */
export function Toasts(): ReactElement {
  const toasts = useToasts((state) => state.toasts);
  return (
    <section aria-label="Notices" aria-live="polite" className="max-h-[35%] shrink-0 overflow-y-auto">
      {toasts.map(({ id, text, remedy }) =>
        remedy === undefined ? (
          <p
            key={id}
            className="pointer-events-none fixed bottom-14 left-2.5 z-40 flex w-47 gap-2 card px-2.5 py-2 shadow-float xl:w-56"
          >
            <Check size={15} className="mt-0.5 shrink-0 text-good" />
            <span className="line-clamp-5 wrap-anywhere">{text}</span>
          </p>
        ) : (
          <div key={id} className="pointer-events-auto relative z-40 px-6 py-2">
            <ProblemNotice
              problem={{ cause: text, remedy }}
              actions={<IconButton small icon={X} label="Dismiss" onClick={() => dismissToast(id)} />}
            />
          </div>
        ),
      )}
    </section>
  );
}
