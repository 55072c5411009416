import { ChevronDown, Hand, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { TriggerKey } from '../../../shared/triggers/kinds.ts';
import { kindOf, type Trigger } from '../../../shared/triggers/trigger.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Menu } from '../../ui/menu.tsx';
import { ActiveHoursRow } from './active-hours.tsx';
import { MENU_KINDS, viewOf } from './kinds.ts';
import { Card, EditButton, Row } from './rows.tsx';
import { isSameTrigger, replaceTrigger } from './trigger-list.ts';

export function TriggersCard({ agent, version }: { agent: Agent; version: string }): ReactElement {
  const triggers = agent.definition.triggers.filter(isOn);
  return (
    <Card title="Triggers" hint="What wakes it" actions={<AddTrigger agentId={agent.id} triggers={triggers} />}>
      {triggers.length === 0 && (
        <Row icon={Hand} title="Only when you wake it" detail="Add a trigger to let it run by itself." />
      )}
      {triggers.map((trigger, index) => (
        <TriggerRow key={index} agent={agent} trigger={trigger} version={version} />
      ))}
      <ActiveHoursRow agent={agent} />
    </Card>
  );
}

function AddTrigger({ agentId, triggers }: { agentId: number; triggers: Trigger[] }): ReactElement {
  const [adding, setAdding] = useState<TriggerKey | null>(null);
  const items = MENU_KINDS.map((kind) => {
    const view = viewOf(kind);
    return {
      label: view.title,
      icon: view.icon,
      disabled: 'toggle' in view && triggers.some((trigger) => kindOf(trigger) === kind),
      onSelect: () =>
        'toggle' in view ? replace(agentId, view.toggle.off, view.toggle.on, view.toggle.added) : setAdding(kind),
    };
  });
  const view = adding && viewOf(adding);
  return (
    <>
      <Menu items={items}>
        <Button>
          Add trigger <ChevronDown size={13} className="-mr-1" />
        </Button>
      </Menu>
      {view && 'Form' in view && (
        <view.Form agentId={agentId} title={view.title} trigger={null} onClose={() => setAdding(null)} />
      )}
    </>
  );
}

function TriggerRow({ agent, trigger, version }: { agent: Agent; trigger: Trigger; version: string }): ReactElement {
  const view = viewOf(kindOf(trigger));
  const { icon, title, subject, inWords, Details } = view;
  return (
    <Row
      icon={icon}
      {...inWords(trigger, agent.definition.activeHours)}
      actions={
        <>
          {'Form' in view && (
            <EditButton
              subject={subject}
              dialog={(close) => <view.Form agentId={agent.id} title={title} trigger={trigger} onClose={close} />}
            />
          )}
          <IconButton
            icon={X}
            label={`Remove ${subject}`}
            onClick={() => replace(agent.id, trigger, null, `Removed ${subject}`)}
          />
        </>
      }
    >
      {Details && <Details agentId={agent.id} version={version} />}
    </Row>
  );
}

function isOn(trigger: Trigger): boolean {
  const view = viewOf(kindOf(trigger));
  return !('toggle' in view && isSameTrigger(trigger, view.toggle.off));
}

function replace(agentId: number, from: Trigger, to: Trigger | null, done: string): Promise<boolean> {
  return attemptRevision(agentId, ({ triggers }) => ({ triggers: replaceTrigger(triggers, from, to) }), done);
}
