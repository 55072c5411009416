import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';
import { IconButton } from './button.tsx';

interface DialogProps {
  title: string;
  description: ReactNode;
  onClose: () => void;
  /** The buttons, the main one last. */
  footer?: ReactNode;
  wide?: boolean;
  /** Its children are then a flex column, and do their own scrolling. */
  fillsWindow?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is rendered. A stray click outside does not close it, since it may hold typed text. */
export function Dialog(props: DialogProps): ReactElement {
  const { title, description, onClose, footer, wide = false, fillsWindow = false, children } = props;
  const size = fillsWindow ? 'h-full overflow-clip' : wide ? 'max-w-170' : 'max-w-115';
  const body = fillsWindow ? 'flex flex-1 flex-col' : 'overflow-y-auto px-5 pt-1 pb-5';
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-20 flex items-center justify-center bg-scrim p-6">
          <Radix.Content
            className={`relative flex max-h-full w-full flex-col rounded-xl border bg-page shadow-float outline-none ${size}`}
            onCloseAutoFocus={() => {
              // Unless what closed it has put the focus somewhere.
              if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            }}
            onInteractOutside={(event) => {
              event.preventDefault();
            }}
          >
            <div className="space-y-1 p-5 pr-12 pb-3 wrap-anywhere">
              <Radix.Title className="text-lg font-semibold">{title}</Radix.Title>
              <Radix.Description className="text-muted">{description}</Radix.Description>
            </div>
            {children !== undefined && <div className={`min-h-0 ${body}`}>{children}</div>}
            {footer !== undefined && (
              <div className="flex items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>
            )}
            <IconButton icon={X} label="Close" className="absolute top-4 right-4" onClick={onClose} />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
