import { type ReactElement, useState } from 'react';
import { defaultOnBreak, ON_BREAK, type OnBreak, type Until } from '../../../shared/agent/check.ts';
import type { TestPlace } from '../../../shared/api/checks.ts';
import { CHECK_WORDS, type CommandRun } from '../../../shared/checks.ts';
import { formatDuration } from '../../../shared/duration.ts';
import type { Result } from '../../../shared/problem.ts';
import { call } from '../../state/api.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { SelectField, TextField } from '../../ui/field.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Output } from '../../ui/output.tsx';
import { scrollIntoView } from '../../ui/scroll-into-view.ts';
import { bind, type Form } from '../agent-form/agent-fields.tsx';
import { type Binding, TWO_COLUMNS } from '../forms/schema-fields.tsx';
import { CHECK_TONES } from './check-badge.tsx';
import { commandIn } from './check-values.ts';

const ON_BREAK_LABELS: Record<OnBreak, string> = {
  tell: 'Tell the agent',
  undo: 'Undo the tick, and tell the agent',
  hold: 'Hold the agent for you',
};
const COMMANDS = {
  check: { label: 'Check', hint: 'Runs after each tick that changes a file. Exit code 0 is a pass.' },
  until: { label: 'Until', hint: 'Once this passes, the agent is done and ticks no more.' },
};

interface FieldsProps {
  form: Form;
  /** An agent's id, or the place of one that is yet to be created. Null while there is none to test in. */
  where: number | TestPlace | null;
}

export function CommandField(
  props: FieldsProps & { name: keyof typeof COMMANDS; offer?: string | null },
): ReactElement {
  const { form, where, name, offer } = props;
  const timeout = commandIn(form.values, name)?.timeout;
  return (
    <TestedField where={where} offer={offer} timeout={timeout} {...COMMANDS[name]} {...bind(form, `${name}.command`)} />
  );
}

interface TestedFieldProps extends Omit<Binding, 'error'>, Pick<FieldsProps, 'where'> {
  error?: string;
  label: string;
  hint: string;
  timeout?: Until['timeout'];
  /** A command to fill it with, while it is empty. */
  offer?: string | null;
}

export function TestedField({ where, timeout, offer, ...field }: TestedFieldProps): ReactElement {
  const [last, setLast] = useState<{ of: string; result: Result<CommandRun> | null }>();
  const draft = field.value.trim() === '' ? null : { command: field.value, timeout };
  const of = JSON.stringify([draft, where]);
  const shown = last?.of === of ? last : undefined;

  async function test(): Promise<void> {
    if (draft === null || where === null) return;
    setLast({ of, result: null });
    const result = await call('check.test', { ...draft, where });
    setLast((now) => (now?.of === of ? { of, result } : now));
  }

  const action =
    draft === null && offer ? (
      <Button className="h-8" onClick={() => field.onChange(offer)}>
        Use <code className="text-sm">{offer}</code>
      </Button>
    ) : (
      <Button className="h-8" disabled={draft === null || where === null || shown?.result === null} onClick={test}>
        {shown?.result === null ? 'Running…' : 'Test'}
      </Button>
    );
  return (
    <div className="space-y-2">
      <TextField mono placeholder="None" action={action} {...field} />
      {shown?.result && <TestResult result={shown.result} />}
    </div>
  );
}

/** All about `check` and `until` but the check's own command. */
export function MoreCheckFields({ form, where, isInWorktree }: FieldsProps & { isInWorktree: boolean }): ReactElement {
  const usual = defaultOnBreak(isInWorktree);
  const timeout = (name: keyof typeof COMMANDS, label: string): ReactElement => (
    <TextField label={label} placeholder="10m" {...bind(form, `${name}.timeout`)} />
  );
  return (
    <div className="space-y-3">
      {commandIn(form.values, 'check') && (
        <div className={TWO_COLUMNS}>
          <SelectField
            label="When a tick breaks the check"
            options={ON_BREAK.map((value) => ({ value, label: ON_BREAK_LABELS[value] }))}
            value={form.values['check.onBreak'] || usual}
            onChange={(value) => form.edit('check.onBreak', value === usual ? '' : value)}
          />
          {timeout('check', 'Longest check')}
        </div>
      )}
      <CommandField form={form} where={where} name="until" />
      {commandIn(form.values, 'until') && <div className={TWO_COLUMNS}>{timeout('until', 'Longest run of it')}</div>}
    </div>
  );
}

function TestResult({ result }: { result: Result<CommandRun> }): ReactElement {
  if (!result.ok) return <ProblemNotice problem={result.problem} />;
  const run = result.value;
  return (
    <div
      ref={scrollIntoView}
      role="status"
      aria-label="Test result"
      className="space-y-1.5 rounded-md bg-hover/50 px-3 py-2"
    >
      <p className="flex items-baseline gap-2">
        <Badge tone={CHECK_TONES[run.result]}>
          {CHECK_WORDS[run.result].replace(/^./, (first) => first.toUpperCase())}
        </Badge>
        <span className="min-w-0 flex-1 wrap-anywhere">It {run.ending}.</span>
        <span className="text-sm text-muted tabular-nums">{formatDuration(run.durationMs)}</span>
      </p>
      {run.output !== '' && <Output text={run.output} firstLines={6} />}
    </div>
  );
}
