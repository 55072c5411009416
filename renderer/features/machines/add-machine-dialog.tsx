import { type ReactElement, useState } from 'react';
import { MENDED_BY_INSTALL } from '../../../shared/machines.ts';
import type { Problem } from '../../../shared/problem.ts';
import { desktop } from '../../state/api.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/field.tsx';
import { Notice, ProblemNotice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { withCode } from '../../ui/with-code.tsx';

const WAYS = {
  ssh: {
    label: 'Host',
    placeholder: 'me@example.com',
    hint: 'What you type after ssh. It must log in without a password prompt.',
  },
  command: {
    label: 'Shell command',
    placeholder: 'docker exec -i box tickwork attach',
    hint: 'It runs on this computer, and must run tickwork attach there.',
  },
};
const KINDS = [
  { value: 'ssh', label: 'ssh' },
  { value: 'command', label: 'A command' },
] as const;

export function AddMachineDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [form, setForm] = useState({ name: '', kind: 'ssh' as keyof typeof WAYS, ssh: '', command: '' });
  const [problem, setProblem] = useState<Problem | null>(null);
  const { name, kind, ssh, command } = form;
  const install = problem !== null && MENDED_BY_INSTALL.includes(problem.code);

  function edit(changes: Partial<typeof form>): void {
    setForm({ ...form, ...changes });
    setProblem(null);
  }

  async function add(): Promise<void> {
    const way = kind === 'ssh' ? { ssh: ssh.trim() } : { command };
    const added = await desktop('machines.add', { name: name.trim(), way, install });
    setProblem(added.ok ? null : added.problem);
    if (!added.ok) return;
    toast(`Added ${name}`);
    for (const found of added.value) toastProblem({ ...found, cause: `On ${name}: ${found.cause}` });
    onClose();
  }

  return (
    <Dialog
      title="Add a machine"
      description="It needs Node and Claude Code. No port is opened, and no key is stored."
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={add}>
          {install ? 'Install and add' : 'Add'}
        </Button>
      }
    >
      <div className="space-y-3">
        <TextField label="Name" placeholder="box" value={name} onChange={(text) => edit({ name: text })} />
        <Segmented label="Reach it through" value={kind} options={KINDS} onChange={(to) => edit({ kind: to })} />
        <TextField mono {...WAYS[kind]} value={form[kind]} onChange={(text) => edit({ [kind]: text })} />
        {problem && !install && <ProblemNotice problem={problem} />}
        {install && (
          <Notice>
            <p>{withCode(problem.cause)}</p>
            <p className="text-muted">This version can go into its ~/.local. A tick running there is interrupted.</p>
          </Notice>
        )}
      </div>
    </Dialog>
  );
}
