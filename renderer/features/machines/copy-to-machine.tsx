import { Server } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { machineOf, type MachineStatus } from '../../../shared/machines.ts';
import type { Problem } from '../../../shared/problem.ts';
import { call, callOn } from '../../state/api.ts';
import { shortPath } from '../../state/launch.ts';
import { otherMachines, useMachines } from '../../state/machines.ts';
import { openAgent } from '../../state/navigation.ts';
import { toast } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { SelectField, TextField } from '../../ui/field.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { FolderChooser } from './folder-chooser.tsx';

interface Source {
  agentId: number;
  folder: string;
}

/** Never to this computer: a definition names commands and files, and another machine's is not to be trusted so. */
export function CopyToMachine(source: Source): ReactElement | null {
  const targets = useMachines(useShallow(otherMachines)).filter(({ number }) => number !== machineOf(source.agentId));
  const [isOpen, setOpen] = useState(false);
  if (targets.length === 0) return null;
  return (
    <>
      <Button icon={Server} onClick={() => setOpen(true)}>
        Copy to machine…
      </Button>
      {isOpen && <CopyDialog {...source} targets={targets} onClose={() => setOpen(false)} />}
    </>
  );
}

function CopyDialog(props: Source & { targets: MachineStatus[]; onClose: () => void }): ReactElement {
  const { agentId, targets, onClose } = props;
  const [machine, setMachine] = useState(String(targets[0]?.number));
  const [folder, setFolder] = useState(shortPath(props.folder));
  const [problem, setProblem] = useState<Problem | null>(null);

  async function copy(): Promise<void> {
    const exported = await call('agents.export', { agentId });
    if (!exported.ok) {
      setProblem(exported.problem);
      return;
    }
    const { file, leftOut } = exported.value;
    const copied = await callOn(Number(machine), 'agents.import', { ...file, folder });
    if (!copied.ok) {
      setProblem(copied.problem);
      return;
    }
    onClose();
    openAgent(copied.value.id, 'settings');
    const without = leftOut.length > 0 ? `, without the secrets in ${leftOut.join(', ')}` : '';
    toast(`Copied ${file.name}${without}. It is stopped until you press Start.`);
  }

  return (
    <Dialog
      title="Copy to machine"
      description="Its prompt and settings are copied. Its secrets, files and history are not."
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={copy}>
          Copy
        </Button>
      }
    >
      <div className="space-y-3">
        <SelectField
          label="Machine"
          value={machine}
          options={targets.map(({ number, name }) => ({ value: String(number), label: name }))}
          onChange={setMachine}
        />
        <TextField
          label="Folder there"
          value={folder}
          onChange={setFolder}
          action={<FolderChooser machine={() => Number(machine)} startAt={folder} onChoose={setFolder} />}
        />
        {problem && <ProblemNotice problem={problem} />}
      </div>
    </Dialog>
  );
}
