import { type ReactElement, useState } from 'react';
import { create } from 'zustand';
import { explainIssues } from '../../../shared/explain-issues.ts';
import type { Problem } from '../../../shared/problem.ts';
import { type SettingKey, type Settings, settingsSchema } from '../../../shared/settings.ts';
import { call } from '../../state/api.ts';
import { useQuery } from '../../state/query.ts';
import { toast } from '../../state/toasts.ts';
import { CheckField, TextField } from '../../ui/field.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { SaveBar, SettingsGroup } from '../../ui/settings-layout.tsx';
import { focusFirstError } from '../agent-form/agent-fields.tsx';
import { asSentence, readNumber } from '../agent-form/form-values.ts';
import { StartAtLogin } from '../desktop/start-at-login.tsx';
import { Diagnosis } from './diagnosis.tsx';

/** Outside the screen, so that they outlast a look at another one. */
const useEdits = create<Partial<Record<SettingKey, string | boolean>>>(() => ({}));

export function SettingsScreen(): ReactElement {
  const { value, problem } = useQuery('settings.get', {});
  if (value) return <SettingsForm initial={value} />;
  return <Page title="App settings">{problem && <ProblemNotice problem={problem} />}</Page>;
}

function SettingsForm({ initial }: { initial: Settings }): ReactElement {
  const [saved, setSaved] = useState(initial);
  const edits = useEdits();
  const [errors, setErrors] = useState<Partial<Record<SettingKey, string>>>({});
  const [problem, setProblem] = useState<Problem | null>(null);

  function edit(key: SettingKey, value: string | boolean): void {
    useEdits.setState({ [key]: value });
    setErrors({ ...errors, [key]: undefined });
  }

  function discard(): void {
    useEdits.setState({}, true);
    setErrors({});
    setProblem(null);
  }

  async function save(): Promise<void> {
    const changes = Object.fromEntries(Object.entries(edits).map(([key, value]) => [key, readSetting(key, value)]));
    const { error } = settingsSchema.safeParse(changes);
    if (error) {
      const mistakes = explainIssues(settingsSchema, error.issues);
      setErrors(Object.fromEntries(mistakes.map(({ path, message }) => [String(path[0]), asSentence(message)])));
      focusFirstError();
      return;
    }
    const result = await call('settings.set', { changes });
    if (!result.ok) {
      setProblem(result.problem);
      return;
    }
    setSaved(result.value);
    discard();
    toast('Saved the settings');
  }

  const field = (key: SettingKey, label: string, placeholder = 'No limit'): ReactElement => (
    <TextField
      label={label}
      placeholder={placeholder}
      hint={`${settingsSchema.shape[key].description?.replaceAll('`', '') ?? ''}.`}
      error={errors[key]}
      value={String(edits[key] ?? saved[key] ?? '')}
      onChange={(value) => {
        edit(key, value);
      }}
    />
  );
  return (
    <>
      <Page title="App settings">
        <div className="-mt-3">
          <SettingsGroup title="Claude Code" hint="Tickwork runs your own installation, with your own login.">
            <Diagnosis version={saved.claudePath ?? ''} />
            {field('claudePath', 'Path of claude', 'Found automatically')}
          </SettingsGroup>
          <SettingsGroup title="Spending" hint="Dollars are estimates. Each agent also has limits of its own.">
            <div className="grid grid-cols-2 gap-4">
              {field('usdPerDay', 'Dollars a day')}
              {field('usagePercent', 'Subscription usage (%)', '')}
            </div>
          </SettingsGroup>
          <SettingsGroup title="This computer">
            <div className="grid grid-cols-2 gap-4">
              {field('maxWorking', 'Agents working at once')}
              {field('recycleAtMb', 'Memory per process (MB)')}
              {field('webhookPort', 'Webhook port', 'Picked once')}
            </div>
            <CheckField
              label="On mains power, stay awake while any agent runs"
              hint="A closed lid still sleeps. During a tick, the system is kept awake whatever you choose here."
              value={Boolean(edits.keepAwake ?? saved.keepAwake)}
              onChange={(value) => {
                edit('keepAwake', value);
              }}
            />
            <StartAtLogin />
          </SettingsGroup>
          <SettingsGroup title="History" hint="The oldest is deleted first.">
            <div className="grid grid-cols-2 gap-4">
              {field('keepDays', 'Days')}
              {field('keepMb', 'Size (MB)')}
            </div>
          </SettingsGroup>
        </div>
      </Page>
      {Object.keys(edits).length > 0 && <SaveBar problem={problem} onSave={save} onDiscard={discard} />}
    </>
  );
}

function readSetting(key: string, value: string | boolean): unknown {
  if (typeof value === 'boolean') return value;
  return key === 'claudePath' ? value.trim() || null : readNumber(value);
}
