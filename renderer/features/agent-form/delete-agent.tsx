import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { attempt } from '../../state/api.ts';
import { openScreen } from '../../state/navigation.ts';
import { toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/confirm-dialog.tsx';

export function DeleteAgent({ status: { id, name } }: { status: AgentStatus }): ReactElement {
  const [isAsking, setAsking] = useState(false);
  const cancel = (): void => {
    setAsking(false);
  };

  async function remove(): Promise<void> {
    const removed = await attempt('agents.remove', { agentId: id }, `Deleted ${name}`);
    if (!removed.ok) return;
    openScreen('fleet');
    const { kept } = removed.value;
    if (kept !== null)
      toastProblem({ code: 'kept', cause: kept, remedy: 'Remove it yourself once you no longer need it.' });
  }

  return (
    <div>
      <Button
        icon={Trash2}
        className="text-bad"
        onClick={() => {
          setAsking(true);
        }}
      >
        Delete agent…
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          description="This stops the agent and deletes its timeline and prompt versions for good. Its folder is left as it is."
          onClose={cancel}
          verb="Delete"
          onConfirm={remove}
        />
      )}
    </div>
  );
}
