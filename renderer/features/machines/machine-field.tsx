import { type ReactElement, useEffect } from 'react';
import { useShallow } from 'zustand/shallow';
import { HERE } from '../../../shared/machines.ts';
import { useNewAgentMachine } from '../../state/machine-in-view.ts';
import { otherMachines, useMachines } from '../../state/machines.ts';
import { SelectField } from '../../ui/field.tsx';

/** Where a new agent is to run. It shows only once there is a choice. */
export function MachineField({ onChange }: { onChange: () => void }): ReactElement | null {
  const machines = useMachines(useShallow(otherMachines));
  const chosen = useNewAgentMachine();
  const isForgotten = !machines.some(({ number }) => number === chosen);
  useEffect(() => {
    if (isForgotten) useNewAgentMachine.setState(HERE, true);
  }, [isForgotten]);
  if (machines.length === 0) return null;
  const choices = [{ number: HERE, name: 'This computer' }, ...machines];
  return (
    <SelectField
      label="Machine"
      value={String(chosen)}
      options={choices.map(({ number, name }) => ({ value: String(number), label: name }))}
      onChange={(number) => {
        useNewAgentMachine.setState(Number(number), true);
        onChange();
      }}
    />
  );
}
