import { Check, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { dismissToast, useToasts } from '../../state/toasts.ts';
import { IconButton } from '../../ui/button.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';

export function Toasts(): ReactElement {
  const toasts = useToasts((state) => state.toasts);
  return (
    <section
      aria-label="Notices"
      aria-live="polite"
      className="pointer-events-none absolute bottom-16 left-6 z-40 flex max-w-100 flex-col items-start gap-2"
    >
      {toasts.map(({ id, text, remedy }) => {
        const dismiss = (): void => {
          dismissToast(id);
        };
        return remedy === undefined ? (
          <p key={id} className="flex gap-2 card px-3.5 py-2 wrap-anywhere shadow-float">
            <Check size={15} className="mt-0.5 shrink-0 text-good" />
            {text}
          </p>
        ) : (
          <div key={id} className="pointer-events-auto rounded-lg shadow-float">
            <ProblemNotice
              problem={{ cause: text, remedy }}
              actions={<IconButton small icon={X} label="Dismiss" onClick={dismiss} />}
            />
          </div>
        );
      })}
    </section>
  );
}
