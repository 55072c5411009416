import { type ReactElement, useEffect, useState } from 'react';
import type { Result } from '../../../shared/problem.ts';
import { desktop } from '../../state/api.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { CheckField } from '../../ui/field.tsx';

/** The system keeps this setting, so it is changed at once and not with the form around it. */
export function StartAtLogin(): ReactElement {
  const [isOn, setOn] = useState(false);
  useEffect(() => {
    void desktop('login.get', {}).then((known) => setOn(known.ok && known.value));
  }, []);

  function show(changed: Result<boolean>): void {
    if (!changed.ok) {
      toastProblem(changed.problem);
      return;
    }
    setOn(changed.value);
    toast(changed.value ? 'Tickwork will start when you log in' : 'Tickwork will not start by itself');
  }

  return (
    <CheckField
      label="Start at login"
      hint="Agents carry on as you left them, and the window stays closed until you open it."
      value={isOn}
      onChange={(isWanted) => void desktop('login.set', { isWanted }).then(show)}
    />
  );
}
