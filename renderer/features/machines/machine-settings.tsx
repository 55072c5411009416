import { Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { HERE, type MachineStatus } from '../../../shared/machines.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { desktop } from '../../state/api.ts';
import { useMachines } from '../../state/machines.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/confirm-dialog.tsx';
import { SettingsGroup } from '../../ui/settings-layout.tsx';
import { withCode } from '../../ui/with-code.tsx';
import { AddMachineDialog } from './add-machine-dialog.tsx';
import { MachineState, Reconnect } from './machine-state.tsx';

export function MachineSettings(): ReactElement {
  const machines = useMachines(({ all }) => all);
  const [isAdding, setAdding] = useState(false);
  return (
    <SettingsGroup title="Other machines" hint="Each runs its own agents, and carries on when this computer is off.">
      {machines.length > 0 && (
        <ul className="divide-y card">
          {machines.map((machine) => (
            <MachineRow key={machine.number} machine={machine} />
          ))}
        </ul>
      )}
      <Button icon={Plus} onClick={() => setAdding(true)}>
        Add a machine…
      </Button>
      {isAdding && <AddMachineDialog onClose={() => setAdding(false)} />}
    </SettingsGroup>
  );
}

function MachineRow({ machine }: { machine: MachineStatus }): ReactElement {
  const { number, name, state, problem } = machine;
  const [isAsking, setAsking] = useState(false);

  async function remove(): Promise<void> {
    const removed = await desktop('machines.remove', { name });
    if (removed.ok) toast(`Forgot ${name}`);
    else toastProblem(removed.problem);
  }

  return (
    <li className="flex items-center gap-2 px-3.5 py-2.5">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <span className="mr-2 font-semibold">{name}</span>
        <span className="text-muted">
          <MachineState machine={machine} />
        </span>
        {problem && <p className="text-sm text-muted">{withCode(describeProblem(problem))}</p>}
      </div>
      {(state === 'lost' || number === HERE) && <Reconnect machine={machine} />}
      {number !== HERE && <Button onClick={() => setAsking(true)}>Forget…</Button>}
      {isAsking && (
        <ConfirmDialog
          title={`Forget ${name}?`}
          description="Its agents leave this window, and carry on there."
          verb="Forget"
          onConfirm={remove}
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}
