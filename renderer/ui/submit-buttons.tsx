import type { ReactElement } from 'react';
import { Button } from './button.tsx';

interface SubmitButtonsProps {
  formId: string;
  verb: string;
  onSubmit: () => Promise<void>;
  onCancel: () => void;
}

/** For the footer of a dialog whose form is in its body. Enter in a field clicks the button, so it shows as busy too. */
export function SubmitButtons({ formId, verb, onSubmit, onCancel }: SubmitButtonsProps): ReactElement {
  return (
    <>
      <Button onClick={onCancel}>Cancel</Button>
      <Button
        type="submit"
        form={formId}
        variant="primary"
        onClick={(event) => {
          event.preventDefault();
          return onSubmit();
        }}
      >
        {verb}
      </Button>
    </>
  );
}
