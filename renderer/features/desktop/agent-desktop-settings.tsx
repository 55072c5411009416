import { Copy, Download, Upload } from 'lucide-react';
import type { ReactElement } from 'react';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { duplicateAgent, exportAgent, importAgent } from '../../state/agent-files.ts';
import { updateAgent } from '../../state/definitions.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { CheckField } from '../../ui/field.tsx';
import { SettingsGroup } from '../../ui/settings-layout.tsx';
import { CopyToMachine } from '../machines/copy-to-machine.tsx';

export function AgentDesktopSettings({ id, definition }: { id: number; definition: AgentDefinition }): ReactElement {
  async function setNotifications(notifications: boolean): Promise<void> {
    const updated = await updateAgent(id, { notifications });
    if (updated.ok) toast(`${notifications ? 'Unmuted' : 'Muted'} ${definition.name}`);
    else toastProblem(updated.problem);
  }

  return (
    <>
      <SettingsGroup title="Notifications">
        <CheckField
          label="Notify me on the desktop and my phone"
          hint="When this agent asks for approval, is held, breaks its check, is done, or calls notify."
          value={definition.notifications}
          onChange={(value) => void setNotifications(value)}
        />
      </SettingsGroup>
      <SettingsGroup title="Copy and share" hint="An export holds no secrets and no history.">
        <div className="flex flex-wrap gap-2">
          <Button icon={Copy} onClick={() => duplicateAgent(id)}>
            Duplicate
          </Button>
          <CopyToMachine agentId={id} folder={definition.folder} />
          <Button icon={Download} onClick={() => exportAgent(id)}>
            Export…
          </Button>
          <Button icon={Upload} onClick={importAgent}>
            Import another…
          </Button>
        </div>
      </SettingsGroup>
    </>
  );
}
