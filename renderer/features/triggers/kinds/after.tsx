import { CornerDownRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { machineOf, ownName } from '../../../../shared/machines.ts';
import { afterKind } from '../../../../shared/triggers/kinds/after.ts';
import type { TriggerOf } from '../../../../shared/triggers/trigger.ts';
import { useFleet } from '../../../state/fleet.ts';
import { SelectField } from '../../../ui/field.tsx';
import type { Form } from '../form-dialog.tsx';
import { TriggerDialog } from '../trigger-dialog.tsx';
import type { TriggerFormProps, TriggerView } from '../trigger-view.ts';

export const afterView: TriggerView<TriggerOf<'after'>> = {
  icon: CornerDownRight,
  title: 'After another agent',
  subject: 'the link to another agent',
  inWords: ({ after }) => ({ title: `After ${after} has worked`, detail: 'The tick is told what that agent did.' }),
  Form: AfterForm,
};

function AfterForm(props: TriggerFormProps<TriggerOf<'after'>>): ReactElement {
  return (
    <TriggerDialog
      {...props}
      description="Runs each time that agent has done some work, and is told what it did."
      schema={afterKind.schema}
      blank={{ after: '' }}
      read={(values) => values}
    >
      {(form) => <AgentField form={form} agentId={props.agentId} />}
    </TriggerDialog>
  );
}

function AgentField({ form, agentId }: { form: Form<{ after: string }, unknown>; agentId: number }): ReactElement {
  const agents = useFleet((fleet) => fleet.agents);
  const after = form.bind('after');
  const others = [...agents.values()]
    .filter(({ id }) => id !== agentId && machineOf(id) === machineOf(agentId))
    .map(ownName);
  const names = [...new Set([after.value, ...others])].sort();
  return (
    <SelectField
      label="Agent"
      hint={others.length === 0 ? 'There is no other agent yet.' : undefined}
      options={names.map((name) => ({ value: name, label: name || 'Choose an agent' }))}
      {...after}
      error={after.error && 'Choose an agent.'}
    />
  );
}
