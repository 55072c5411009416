import { type ReactElement, useState } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { explainIssues } from '../../../shared/explain-issues.ts';
import { appForm, type AppGroup, fieldsOf } from '../../../shared/form-fields.ts';
import type { Problem } from '../../../shared/problem.ts';
import { type SettingKey, type Settings, settingsSchema } from '../../../shared/settings.ts';
import { call } from '../../state/api.ts';
import { useQuery } from '../../state/query.ts';
import { toast } from '../../state/toasts.ts';
import { Page } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { SaveBar, SettingsGroup } from '../../ui/settings-layout.tsx';
import { StartAtLogin } from '../desktop/start-at-login.tsx';
import { asSentence, readFields, textOf } from '../forms/field-text.ts';
import { type Binding, focusFirstError, SchemaFields } from '../forms/schema-fields.tsx';
import { MachineSettings } from '../machines/machine-settings.tsx';
import { PhoneSettings } from '../phone/phone-settings.tsx';
import { Diagnosis } from './diagnosis.tsx';

const FIELDS = fieldsOf(settingsSchema.shape, appForm).map((field) => ({
  ...field,
  hint: field.hint ?? (field.description && `${field.description.replaceAll('`', '')}.`),
}));

/** They outlast a look at another screen, and a relaunch. */
const useEdits = create<Partial<Record<string, string>>>()(persist(() => ({}), { name: 'settings-edits' }));

export function SettingsScreen(): ReactElement {
  const { value, problem } = useQuery('settings.get', {});
  if (value) return <SettingsForm initial={value} />;
  return (
    <Page title="App settings">
      {problem && (
        <>
          <ProblemNotice problem={problem} />
          <MachineSettings />
        </>
      )}
    </Page>
  );
}

function SettingsForm({ initial }: { initial: Settings }): ReactElement {
  const [saved, setSaved] = useState(initial);
  const edits = useEdits();
  const [errors, setErrors] = useState<Partial<Record<string, string>>>({});
  const [problem, setProblem] = useState<Problem | null>(null);

  function bind(name: string): Binding {
    const savedText = textOf(saved[name as SettingKey]);
    return {
      value: edits[name] ?? savedText,
      error: errors[name],
      onChange(value) {
        useEdits.setState({ [name]: value === savedText ? undefined : value });
        setErrors({ ...errors, [name]: undefined });
      },
    };
  }

  function discard(): void {
    useEdits.setState({}, true);
    setErrors({});
    setProblem(null);
  }

  async function save(): Promise<void> {
    const changes = readFields(FIELDS, edits);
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

  const fields = (group: AppGroup): ReactElement => (
    <SchemaFields fields={FIELDS.filter((field) => field.group === group)} bind={bind} />
  );
  return (
    <>
      <Page title="App settings">
        <div className="-mt-3">
          <SettingsGroup title="Claude Code" hint="Tickwork runs your own installation, with your own login.">
            <Diagnosis version={saved.claudePath ?? ''} />
            {fields('claude')}
          </SettingsGroup>
          <MachineSettings />
          <PhoneSettings>{fields('phone')}</PhoneSettings>
          <SettingsGroup title="Spending" hint="Costs are estimates. Each agent also has limits of its own.">
            {fields('spending')}
          </SettingsGroup>
          <SettingsGroup title="This computer">
            {fields('computer')}
            <StartAtLogin />
          </SettingsGroup>
          <SettingsGroup title="History" hint="The oldest is deleted first.">
            {fields('history')}
          </SettingsGroup>
        </div>
      </Page>
      {Object.values(edits).some((text) => text !== undefined) && (
        <SaveBar problem={problem} onSave={save} onDiscard={discard} />
      )}
    </>
  );
}
