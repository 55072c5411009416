import type { ComponentProps, ReactElement } from 'react';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';

interface ConfirmDialogProps {
  title: string;
  description: string;
  /** The word on the button that does it. */
  verb: string;
  onConfirm: ComponentProps<typeof Button>['onClick'];
  onClose: () => void;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ verb, onConfirm, ...dialog }: ConfirmDialogProps): ReactElement {
  return (
    <Dialog
      {...dialog}
      footer={
        <>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button variant="danger" onClick={onConfirm}>
            {verb}
          </Button>
        </>
      }
    />
  );
}
