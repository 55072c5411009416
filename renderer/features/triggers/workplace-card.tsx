import { Flame, Folder, GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';
import { z } from 'zod';
import { type Agent, type AgentDefinition, definitionSchema } from '../../../shared/agent/definition.ts';
import type { TriggersStatus } from '../../../shared/api/triggers.ts';
import { durationMs, formatDuration } from '../../../shared/duration.ts';
import { shortPath } from '../../state/launch.ts';
import { CheckField, TextField } from '../../ui/field.tsx';
import { MergePanel } from '../merge/merge-panel.tsx';
import { FormDialog } from './form-dialog.tsx';
import { Card, EditButton, Row } from './rows.tsx';

const keepWarmSchema = definitionSchema.pick({ keepWarm: true });
const worktreeSchema = z.object({ isOn: z.boolean(), setup: z.string().trim() });

export function WorkplaceCard({
  agent,
  worktree,
}: {
  agent: Agent;
  worktree: TriggersStatus['worktree'];
}): ReactElement {
  return (
    <Card title="Process" hint="Where it works, and how long it stays ready">
      <KeepWarmRow agent={agent} />
      <WorktreeRow agent={agent} made={worktree} />
    </Card>
  );
}

function KeepWarmRow({ agent: { id, definition } }: { agent: Agent }): ReactElement {
  const dialog = (close: () => void): ReactElement => (
    <FormDialog
      agentId={id}
      title="Keep warm"
      description="A parked agent has no process and holds no memory. It resumes its conversation when work comes."
      initial={{ keepWarm: String(definition.keepWarm ?? '') }}
      schema={keepWarmSchema}
      read={({ keepWarm }) => ({ keepWarm: keepWarm.trim() || null })}
      changes={(parsed) => parsed}
      onClose={close}
    >
      {(form) => (
        <TextField
          label="Park after"
          placeholder="Never park"
          hint="This long with no tick that reached the model, such as 15m. 0 parks it after each tick."
          {...form.bind('keepWarm')}
        />
      )}
    </FormDialog>
  );
  return (
    <Row
      icon={Flame}
      {...describeWarmth(definition)}
      actions={<EditButton subject="when it parks" dialog={dialog} />}
    />
  );
}

function describeWarmth({ keepWarm, gate }: AgentDefinition): { title: string; detail: string } {
  if (keepWarm === null) return { title: 'Always warm', detail: 'Its process and servers run between ticks.' };
  if (gate && 'tool' in gate)
    return { title: 'Always warm', detail: 'Its gate calls a tool, which needs the process.' };
  const ms = durationMs(keepWarm);
  return {
    title: ms === 0 ? 'Parks after each tick' : `Parks after ${formatDuration(ms)} without a model call`,
    detail: 'Its process is released, and the conversation resumes when work comes.',
  };
}

function WorktreeRow({
  agent: { id, definition },
  made,
}: {
  agent: Agent;
  made: TriggersStatus['worktree'];
}): ReactElement {
  const { worktree, folder } = definition;
  const dialog = (close: () => void): ReactElement => (
    <FormDialog
      agentId={id}
      title="Worktree"
      description="So that the agent, other agents and you do not edit one checkout. Work that is not merged is never deleted."
      initial={{ isOn: worktree !== false, setup: typeof worktree === 'object' ? (worktree.setup ?? '') : '' }}
      schema={worktreeSchema}
      read={(values) => values}
      changes={({ isOn, setup }) => ({ worktree: isOn && (setup === '' || { setup }) })}
      onClose={close}
    >
      {({ bind, values }) => (
        <>
          <CheckField
            label="Work in a git worktree, on a branch of its own"
            hint="It still uses the folder’s .mcp.json and env file."
            {...bind('isOn')}
          />
          {values.isOn && (
            <TextField
              mono
              label="Set-up command"
              placeholder="npm ci"
              hint="Optional. Runs in the new worktree."
              {...bind('setup')}
            />
          )}
        </>
      )}
    </FormDialog>
  );
  const actions = <EditButton subject="where it works" dialog={dialog} />;
  if (worktree === false)
    return <Row icon={Folder} title="Works in its folder" detail={shortPath(folder)} actions={actions} />;
  return (
    <Row
      icon={GitBranch}
      title={
        <>
          Works in a worktree
          {made && (
            <>
              , on <code>{made.branch}</code>
            </>
          )}
        </>
      }
      detail={made?.path ?? 'It is made when the agent next starts.'}
      actions={actions}
    >
      {made && <MergePanel agentId={id} />}
    </Row>
  );
}
