import { CalendarClock, ChevronDown, CornerDownRight, FolderSearch, Hand, Timer, Webhook, X } from 'lucide-react';
import { type ComponentProps, type ReactElement, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { ActiveHours, Trigger } from '../../../shared/agent/triggers.ts';
import { durationMs, formatDuration } from '../../../shared/duration.ts';
import { describeCron } from '../../../shared/triggers/cron.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Menu } from '../../ui/menu.tsx';
import { ActiveHoursRow } from './active-hours.tsx';
import { Card, EditButton, Row } from './rows.tsx';
import { type EditableKind, NextTimes, TRIGGER_FORMS, TriggerDialog } from './trigger-dialog.tsx';
import { kindOf, replaceTrigger } from './trigger-list.ts';
import { WebhookDetails } from './webhook-details.tsx';

export function TriggersCard({ agent, version }: { agent: Agent; version: string }): ReactElement {
  const [adding, setAdding] = useState<EditableKind | null>(null);
  const triggers = agent.definition.triggers.filter((trigger) => !('webhook' in trigger) || trigger.webhook);
  const has = (kind: string): boolean => triggers.some((trigger) => kind in trigger);
  const replace = (from: Trigger | null, to: Trigger | null, done: string): Promise<boolean> =>
    attemptRevision(agent.id, (definition) => ({ triggers: replaceTrigger(definition.triggers, from, to) }), done);

  const kinds = [
    ...(Object.keys(TRIGGER_FORMS) as EditableKind[]).map((kind) => ({
      label: TRIGGER_FORMS[kind].title,
      icon: ICONS[kind],
      onSelect() {
        setAdding(kind);
      },
    })),
    {
      label: 'Webhook',
      icon: Webhook,
      disabled: has('webhook'),
      onSelect: () => replace({ webhook: false }, { webhook: true }, 'Added a webhook'),
    },
  ];

  return (
    <Card
      title="Triggers"
      hint="What makes a tick due"
      actions={
        <>
          <Menu items={kinds}>
            <Button>
              Add trigger <ChevronDown size={13} className="-mr-1" />
            </Button>
          </Menu>
          {adding && (
            <TriggerDialog
              agentId={agent.id}
              kind={adding}
              trigger={null}
              onClose={() => {
                setAdding(null);
              }}
            />
          )}
        </>
      }
    >
      {triggers.length === 0 && (
        <Row icon={Hand} title="Only when you wake it" detail="Add a trigger to let it run by itself." />
      )}
      {triggers.map((trigger, index) => {
        const kind = kindOf(trigger);
        const subject = kind === 'webhook' ? 'the webhook' : TRIGGER_FORMS[kind].subject;
        return (
          <Row
            key={index}
            icon={ICONS[kind]}
            {...inWords(trigger, agent.definition.activeHours)}
            actions={
              <>
                {kind !== 'webhook' && (
                  <EditButton
                    subject={subject}
                    dialog={(close) => (
                      <TriggerDialog agentId={agent.id} kind={kind} trigger={trigger} onClose={close} />
                    )}
                  />
                )}
                <IconButton
                  icon={X}
                  label={`Remove ${subject}`}
                  onClick={() => replace(trigger, null, `Removed ${subject}`)}
                />
              </>
            }
          >
            {kind === 'webhook' && <WebhookDetails agentId={agent.id} version={version} />}
          </Row>
        );
      })}
      <ActiveHoursRow agent={agent} />
    </Card>
  );
}

const ICONS = { every: Timer, cron: CalendarClock, watch: FolderSearch, after: CornerDownRight, webhook: Webhook };

function inWords(
  trigger: Trigger,
  activeHours: ActiveHours | null,
): Pick<ComponentProps<typeof Row>, 'title' | 'detail'> {
  if ('every' in trigger) {
    const { every, slowTo } = trigger;
    return {
      title: `Every ${formatDuration(durationMs(every))}`,
      detail:
        slowTo === undefined
          ? 'Counted from the end of the last tick.'
          : `Slows to ${formatDuration(durationMs(slowTo))} while ticks find no work. Work resets it.`,
    };
  }
  if ('cron' in trigger)
    return { title: describeCron(trigger), detail: <NextTimes trigger={trigger} activeHours={activeHours} /> };
  if ('watch' in trigger) {
    return {
      title: (
        <>
          When <code>{trigger.watch.join(', ')}</code> changes
        </>
      ),
      detail: 'A burst of changes is one tick, which is told the paths.',
    };
  }
  if ('after' in trigger) {
    return { title: `After ${trigger.after} has worked`, detail: 'The tick is told what that agent did.' };
  }
  trigger satisfies { webhook: boolean };
  return { title: 'When its webhook is called', detail: 'From this computer only. The tick is given the body.' };
}
