import { type ReactElement, useState } from 'react';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import type { Problem } from '../../../shared/problem.ts';
import { DEFAULT_TOOL_RULES, type ToolRules } from '../../../shared/scope/tool-rules.ts';
import { attempt, call } from '../../state/api.ts';
import { closeNewAgent, openAgent } from '../../state/navigation.ts';
import { asksBeforeFirstStart } from '../../state/trust.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { SelectField, TextField } from '../../ui/field.tsx';
import { Section } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import {
  bind,
  ConversationFields,
  EnvironmentFields,
  focusFirstError,
  FolderField,
  type Form,
  LimitFields,
  LIMITS_HINT,
  NameAndInterval,
} from './agent-fields.tsx';
import { type FormErrors, type FormValues, readEdits, valuesOf } from './form-values.ts';

const BLANK = { ...definitionSchema.parse({ name: '-', folder: '-', prompt: '-' }), name: '', folder: '', prompt: '' };

const SCOPES = {
  read: {
    label: 'Read its folder, and ask for the rest',
    hint: 'You approve each edit, command and server call.',
    tools: DEFAULT_TOOL_RULES,
  },
  edit: {
    label: 'Read and edit its folder, and ask for the rest',
    hint: 'You approve each command and server call.',
    tools: { ...DEFAULT_TOOL_RULES, allow: [...DEFAULT_TOOL_RULES.allow, 'Edit', 'Write'] },
  },
  all: {
    label: 'Allow everything',
    hint: 'It runs any command with your permissions, and does not ask.',
    tools: { ...DEFAULT_TOOL_RULES, default: 'allow', allow: [] },
  },
} satisfies Record<string, { label: string; hint: string; tools: ToolRules }>;
type Scope = keyof typeof SCOPES;
const SCOPE_OPTIONS = Object.entries(SCOPES).map(([value, { label }]) => ({ value: value as Scope, label }));
const BASIC_FIELDS = new Set(['folder', 'name', 'every', 'prompt']);

export function NewAgentDialog(): ReactElement {
  const [typed, setTyped] = useState<Partial<FormValues>>({});
  const [errors, setErrors] = useState<FormErrors>({});
  const [problem, setProblem] = useState<Problem | null>(null);
  const [scope, setScope] = useState<Scope>('read');
  const [showsMore, setShowsMore] = useState(false);
  const edits = { name: typed.folder?.split(/[\\/]/).findLast(Boolean) ?? '', ...typed };
  const form: Form = {
    values: { ...valuesOf(BLANK), ...edits },
    errors,
    edit(name, value) {
      setTyped((before) => ({ ...before, [name]: value }));
      setErrors((before) => ({ ...before, [name]: undefined, ...(name === 'folder' && { name: undefined }) }));
    },
  };

  async function create(thenStart: boolean): Promise<void> {
    const reading = readEdits({ ...BLANK, tools: SCOPES[scope].tools }, edits);
    if ('errors' in reading) {
      setErrors(reading.errors);
      if (Object.keys(reading.errors).some((name) => !BASIC_FIELDS.has(name))) setShowsMore(true);
      focusFirstError();
      return;
    }
    const created = await call('agents.create', reading.definition);
    if (!created.ok) {
      setProblem(created.problem);
      return;
    }
    closeNewAgent();
    openAgent(created.value.id);
    if (thenStart && !(await asksBeforeFirstStart(created.value.id)))
      await attempt('agents.act', { agentId: created.value.id, action: 'resume' });
  }

  const footer = (
    <div className="flex w-full flex-col gap-3">
      {problem && <ProblemNotice problem={problem} />}
      <div className="flex justify-end gap-2">
        <Button onClick={() => create(false)}>Create</Button>
        <Button variant="primary" onClick={() => create(true)}>
          Create and start
        </Button>
      </div>
    </div>
  );
  return (
    <Dialog
      wide
      title="New agent"
      description="It runs Claude Code in a folder, and sends it your prompt on every tick."
      footer={footer}
      onClose={closeNewAgent}
    >
      <div className="space-y-3">
        <FolderField form={form} />
        <NameAndInterval form={form} />
        <TextField
          label="Tick prompt"
          mono
          rows={5}
          placeholder="For example: Call list_dms. Answer each unread message with send_dm. If there are none, stop."
          {...bind(form, 'prompt')}
        />
        <SelectField
          label="What it may do"
          value={scope}
          options={SCOPE_OPTIONS}
          hint={SCOPES[scope].hint}
          onChange={setScope}
        />
        <details
          open={showsMore}
          onToggle={(event) => {
            setShowsMore(event.currentTarget.open);
          }}
        >
          <summary className="w-fit rounded-sm text-muted select-none hover:text-ink">
            Conversation, limits and environment
          </summary>
          <div className="space-y-5 pt-4">
            <ConversationFields form={form} />
            <Section title="Limits" hint={LIMITS_HINT}>
              <LimitFields form={form} />
            </Section>
            <EnvironmentFields form={form} />
          </div>
        </details>
      </div>
    </Dialog>
  );
}
