import { ChevronDown } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted } from '../../../shared/format.ts';
import { applyPreset, keepOnlyUsed, PRESETS } from '../../../shared/scope/edit-rules.ts';
import { rulingByName } from '../../../shared/scope/rule-precedence.ts';
import type { Verdict } from '../../../shared/scope/tool-rules.ts';
import { attempt } from '../../state/api.ts';
import { Button } from '../../ui/button.tsx';
import { Menu } from '../../ui/menu.tsx';
import { Notice } from '../../ui/notice.tsx';
import type { McpDocument } from './mcp-document.ts';
import { type Proposal, ProposalDialog } from './proposal-dialog.tsx';
import type { Scope } from './scope.ts';
import { ServerDialog } from './server-dialog.tsx';

const EVERYTHING_WARNINGS = {
  confined: 'It can run any command inside its sandbox, fetch any web page and call any server’s tool, without asking.',
  unconfined: 'With no sandbox, it can run any command without asking, and so can do whatever you can.',
};

export function ScopeBar(props: { scope: Scope; mcp: McpDocument; isConfined: boolean }): ReactElement {
  const { scope, mcp, isConfined } = props;
  const { agentId, rules, tools } = scope;
  const [open, setOpen] = useState<Proposal | 'new-server' | null>(null);
  const close = (): void => {
    setOpen(null);
  };
  const count = (verdict: Verdict): number =>
    tools.filter(({ name }) => rulingByName(rules, name).verdict === verdict).length;
  const newTools = tools.filter(({ isNew }) => isNew);

  const presets = PRESETS.map(({ id, label, description }) => ({
    label,
    danger: id === 'everything',
    onSelect() {
      setOpen({
        title: `Use the preset “${label}”?`,
        description,
        warning: id === 'everything' ? EVERYTHING_WARNINGS[isConfined ? 'confined' : 'unconfined'] : undefined,
        action: id === 'everything' ? 'Allow everything' : 'Use this preset',
        change: (current) => applyPreset(current, id, tools),
      });
    },
  }));
  const onlyUsed: Proposal = {
    title: 'Keep only what it used?',
    description: 'Tools that it has called stay as they are. All others go off, and so do tools that are added later.',
    warning: tools.some(({ calls }) => calls > 0) ? undefined : 'It has called no tool yet, so every tool goes off.',
    action: 'Switch the rest off',
    change: (current) => keepOnlyUsed(current, tools),
  };

  return (
    <>
      {newTools.length > 0 && (
        <Notice
          tone="plain"
          actions={
            <Button onClick={() => attempt('scope.acknowledge', { agentId, tools: newTools.map(({ name }) => name) })}>
              Mark as seen
            </Button>
          }
        >
          Its servers have added {counted(newTools.length, 'tool')}: {newTools.map(({ label }) => label).join(', ')}.
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <p role="status" aria-label="Scope" className="grow basis-full @xl:basis-0 [&_b]:font-semibold">
          <b>{counted(count('allow'), 'tool')}</b> allowed, <b>{count('ask')}</b> ask first, <b>{count('off')}</b> off
        </p>
        <Menu items={presets}>
          <Button>
            Presets <ChevronDown size={13} className="-mr-1" />
          </Button>
        </Menu>
        <Button
          onClick={() => {
            setOpen(onlyUsed);
          }}
        >
          Keep only what it used
        </Button>
        <Button
          disabled={mcp.file.fatal !== null || mcp.disk.problem !== null}
          onClick={() => {
            setOpen('new-server');
          }}
        >
          Add server
        </Button>
      </div>
      {open === 'new-server' ? (
        <ServerDialog mcp={mcp} onClose={close} />
      ) : (
        open && <ProposalDialog scope={scope} proposal={open} onClose={close} />
      )}
    </>
  );
}
