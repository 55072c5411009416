import { type ReactElement, type ReactNode, useId, useState } from 'react';
import type { z } from 'zod';
import type { AgentDefinition, AgentInput } from '../../../shared/agent/definition.ts';
import { explainIssues } from '../../../shared/explain-issues.ts';
import type { Problem } from '../../../shared/problem.ts';
import { reviseAgent } from '../../state/revise-agent.ts';
import { toast } from '../../state/toasts.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { SubmitButtons } from '../../ui/submit-buttons.tsx';
import { asSentence } from '../forms/field-text.ts';

export interface Form<Values, Parsed> {
  values: Values;
  /** The props of the field for this key. */
  bind: <Key extends keyof Values>(
    key: Key,
  ) => { value: Values[Key]; error: string | undefined; onChange: (value: Values[Key]) => void };
  /** Undefined while a field is wrong. */
  parsed: Parsed | undefined;
  /** `parsed`, and shows what is wrong. */
  check: () => Parsed | undefined;
}

interface FormDialogProps<Values, Parsed> {
  agentId: number;
  title: string;
  description: string;
  initial: Values;
  /** Its keys are named as the fields are, so that each mistake is shown under its field. */
  schema: z.ZodType<Parsed>;
  read: (values: Values) => unknown;
  changes: (parsed: Parsed, definition: AgentDefinition) => Partial<AgentInput>;
  wide?: boolean;
  onClose: () => void;
  children: (form: Form<Values, Parsed>) => ReactNode;
}

/** Edits one part of the agent's definition. */
export function FormDialog<Values extends object, Parsed>(props: FormDialogProps<Values, Parsed>): ReactElement {
  const { agentId, initial, schema, read, changes, children, ...dialog } = props;
  const formId = useId();
  const [values, setValues] = useState(initial);
  const [isChecked, setChecked] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);
  const { data: parsed, error } = schema.safeParse(read(values));
  const mistakes = isChecked && error ? explainIssues(schema, error.issues) : [];

  const form: Form<Values, Parsed> = {
    values,
    parsed,
    check() {
      setChecked(true);
      return parsed;
    },
    bind(key) {
      const mistake = mistakes.find(({ path }) => path[0] === key);
      return {
        value: values[key],
        error: mistake && asSentence(mistake.message),
        onChange(value) {
          setValues((before) => ({ ...before, [key]: value }));
          setProblem(null);
        },
      };
    },
  };

  async function save(): Promise<void> {
    const checked = form.check();
    if (checked === undefined) return;
    const saved = await reviseAgent(agentId, (definition) => changes(checked, definition));
    if (!saved.ok) {
      setProblem(saved.problem);
      return;
    }
    toast(`Saved ${saved.value.definition.name}`);
    dialog.onClose();
  }

  return (
    <Dialog
      {...dialog}
      footer={<SubmitButtons formId={formId} verb="Save" onSubmit={save} onCancel={dialog.onClose} />}
    >
      <form id={formId} className="space-y-3">
        {children(form)}
        {problem && <ProblemNotice problem={problem} />}
      </form>
    </Dialog>
  );
}
