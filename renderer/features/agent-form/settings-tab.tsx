import { type ReactElement, useState } from 'react';
import type { Problem } from '../../../shared/problem.ts';
import { updateAgent } from '../../state/definitions.ts';
import { settleDraft, useDraft } from '../../state/drafts.ts';
import { useQuery } from '../../state/query.ts';
import { toast } from '../../state/toasts.ts';
import { SaveBar, SettingsGroup } from '../../ui/settings-layout.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { CommandField, MoreCheckFields } from '../checks/check-fields.tsx';
import { AgentDesktopSettings } from '../desktop/agent-desktop-settings.tsx';
import { focusFirstError } from '../forms/schema-fields.tsx';
import {
  EnvironmentFields,
  FolderField,
  type Form,
  GroupFields,
  LIMITS_HINT,
  NameAndInterval,
} from './agent-fields.tsx';
import { DeleteAgent } from './delete-agent.tsx';
import { type FormErrors, type FormValues, readEdits, valuesOf } from './form-values.ts';
import { WorktreeSetting } from './worktree-setting.tsx';

export function SettingsTab({ status, agent }: TabProps): ReactElement {
  const { id, definition } = agent;
  const [draft, setDraft] = useDraft(id, 'settings');
  const [errors, setErrors] = useState<FormErrors>({});
  const [problem, setProblem] = useState<Problem | null>(null);
  const edits = JSON.parse(draft ?? '{}') as FormValues;
  const offer = useQuery('folder.inspect', { folder: definition.folder }).value?.check;
  const saved = valuesOf(definition);
  const form: Form = {
    values: { ...saved, ...edits },
    errors,
    edit(name, value) {
      const next = JSON.stringify({ ...edits, [name]: value === saved[name] ? undefined : value });
      setDraft(next === '{}' ? null : next);
      setErrors({ ...errors, [name]: undefined });
    },
  };

  async function save(): Promise<void> {
    const reading = readEdits(definition, edits);
    if ('errors' in reading) {
      setErrors(reading.errors);
      focusFirstError();
      return;
    }
    const updated = await updateAgent(id, reading.changes);
    setProblem(updated.ok ? null : updated.problem);
    if (!updated.ok) return;
    settleDraft(id, 'settings', draft ?? '');
    toast(`Saved ${updated.value.definition.name}`);
  }

  function discard(): void {
    setDraft(null);
    setErrors({});
    setProblem(null);
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="min-h-0 flex-1 overflow-y-auto px-6">
        <SettingsGroup title="Agent" hint="The tick prompt is edited beside the timeline.">
          <NameAndInterval form={form} />
          <FolderField form={form} />
          <WorktreeSetting agent={agent} />
        </SettingsGroup>
        <SettingsGroup title="Checks" hint="Your own commands judge its work. They run in its sandbox.">
          <CommandField name="check" form={form} where={id} offer={offer} />
          <MoreCheckFields form={form} where={id} isInWorktree={definition.worktree !== false} />
        </SettingsGroup>
        <SettingsGroup
          title="Conversation"
          hint="Clearing starts a new conversation and keeps the process and its servers."
        >
          <GroupFields form={form} group="conversation" />
        </SettingsGroup>
        <SettingsGroup title="Limits" hint={LIMITS_HINT}>
          <GroupFields form={form} group="limits" />
        </SettingsGroup>
        <SettingsGroup title="Environment" hint="For Claude Code, its commands, and ${NAME} in .mcp.json.">
          <EnvironmentFields form={form} />
        </SettingsGroup>
        <AgentDesktopSettings id={id} definition={definition} />
        <SettingsGroup title="Delete" hint="The agent’s folder is left as it is.">
          <DeleteAgent status={status} />
        </SettingsGroup>
      </div>
      {draft !== null && <SaveBar problem={problem} onSave={save} onDiscard={discard} />}
    </div>
  );
}
