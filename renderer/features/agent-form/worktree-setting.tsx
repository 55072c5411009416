import { Folder, GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';
import { z } from 'zod';
import type { Agent } from '../../../shared/agent/definition.ts';
import { shortPath } from '../../state/launch.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { CheckField, TextField } from '../../ui/field.tsx';
import { FormDialog } from '../triggers/form-dialog.tsx';
import { EditButton, Row } from '../triggers/rows.tsx';

const worktreeSchema = z.object({ isOn: z.boolean(), setup: z.string().trim() });

export function WorktreeSetting({ agent: { id, definition } }: { agent: Agent }): ReactElement {
  const made = useQuery('triggers.status', { agentId: id }, usePushCount('triggers', id)).value?.worktree;
  const { worktree } = definition;
  const dialog = (close: () => void): ReactElement => (
    <FormDialog
      agentId={id}
      title="Worktree"
      description="A second checkout of the repository, so that the agent never edits the files that you are working on. You merge its work under Changes."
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
  const place =
    worktree === false
      ? {
          icon: Folder,
          title: 'No worktree',
          detail: 'It edits the folder directly. A worktree would give it its own copy.',
        }
      : {
          icon: GitBranch,
          title: made ? `Works in a worktree, on ${made.branch}` : 'Works in a worktree',
          detail: made ? shortPath(made.path) : 'It is made when the agent next starts.',
        };
  return (
    <ul className="card">
      <Row {...place} actions={<EditButton subject="where it works" dialog={dialog} />} />
    </ul>
  );
}
