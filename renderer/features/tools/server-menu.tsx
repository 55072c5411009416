import { Ellipsis } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { McpEdit } from '../../../shared/mcp/edit-file.ts';
import { MCP_FILE, type ServerEntry } from '../../../shared/mcp/parse-file.ts';
import { withToolVerdict } from '../../../shared/scope/edit-rules.ts';
import type { ToolView } from '../../../shared/scope/overview.ts';
import type { Verdict } from '../../../shared/scope/tool-rules.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/confirm-dialog.tsx';
import { Menu, type MenuItem } from '../../ui/menu.tsx';
import type { McpDocument } from './mcp-document.ts';
import type { Scope } from './scope.ts';

interface ServerMenuProps {
  scope: Scope;
  mcp: McpDocument;
  name: string;
  entry: ServerEntry | undefined;
  tools: ToolView[];
  /** No edit of `.mcp.json` can switch such a server on. */
  isOffInSettings: boolean;
}

export function ServerMenu({ scope, mcp, name, entry, tools, isOffInSettings }: ServerMenuProps): ReactElement {
  const [isRemoving, setRemoving] = useState(false);
  const keep = (): void => {
    setRemoving(false);
  };
  const isOptional = scope.optionalServers.includes(name);
  const isOff = isOffInSettings || (entry?.disabled ?? false);

  async function edit(change: McpEdit, done: string): Promise<void> {
    const edited = await mcp.edit([change], done);
    if (!edited.ok) toastProblem(edited.problem);
  }

  // A rule for each tool and no wildcard, so that a tool that is added later still gets the default.
  const forAll = (label: string, verdict: Verdict): MenuItem => ({
    label,
    disabled: tools.length === 0 || isOff,
    onSelect: () =>
      scope.change((rules) => tools.reduce((next, tool) => withToolVerdict(next, tool.name, verdict), rules)),
  });

  const items: MenuItem[] = [
    forAll('Allow all its tools', 'allow'),
    forAll('Ask for all its tools', 'ask'),
    {
      label: isOptional ? 'Make required' : 'Make optional',
      onSelect: () =>
        attemptRevision(
          scope.agentId,
          ({ optionalServers }) => ({
            optionalServers: [...optionalServers.filter((other) => other !== name), ...(isOptional ? [] : [name])],
          }),
          `Ticks ${isOptional ? 'are held' : 'go on'} while ${name} is down`,
        ),
    },
    {
      label: isOff ? 'Switch on' : 'Switch off',
      disabled: !entry || isOffInSettings,
      onSelect: () => edit({ type: 'disable', name, disabled: !isOff }, `Switched ${name} ${isOff ? 'on' : 'off'}`),
    },
    {
      label: 'Remove…',
      danger: true,
      disabled: !entry,
      onSelect() {
        setRemoving(true);
      },
    },
  ];

  return (
    <>
      <Menu items={items}>
        <Button icon={Ellipsis} aria-label={`More for ${name}`} />
      </Menu>
      {isRemoving && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description={`Its entry is deleted from ${MCP_FILE}, with any keys that are written in it. To keep the entry, switch the server off instead.`}
          onClose={keep}
          verb="Remove"
          onConfirm={() => edit({ type: 'remove', name }, `Removed ${name}`).then(keep)}
        />
      )}
    </>
  );
}
