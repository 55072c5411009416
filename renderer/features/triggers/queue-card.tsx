import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { QueuedEvent, TriggersStatus } from '../../../shared/api/triggers.ts';
import { counted, formatCount } from '../../../shared/format.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { MAX_QUEUED_EVENTS } from '../../../shared/triggers/limits.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { useQuery } from '../../state/query.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { ShowMore, useShownCount } from '../../ui/show-more.tsx';
import { viewOf } from './kinds.ts';
import { Card, Row } from './rows.tsx';

const FIRST_EVENTS = 3;
const STATES = {
  waiting: { label: 'Waiting', tone: 'plain' },
  offered: { label: 'In the running tick', tone: 'good' },
  undelivered: { label: 'Undelivered', tone: 'bad' },
} as const;

interface QueueCardProps {
  agentId: number;
  counts: TriggersStatus['queue'];
  hasGate: boolean;
  version: string;
}

/** Events that no tick has dealt with yet. */
export function QueueCard({ agentId, counts, hasGate, version }: QueueCardProps): ReactElement {
  const { waiting, undelivered } = counts;
  const [shown, showMore] = useShownCount(FIRST_EVENTS);
  const { value: events = [] } = useQuery(
    'queue.list',
    { agentId, limit: Math.min(shown, MAX_QUEUED_EVENTS) },
    version,
  );
  const total = waiting + undelivered;
  const limit = `It holds up to ${formatCount(MAX_QUEUED_EVENTS)}`;
  return (
    <Card
      title="Queue"
      hint={
        total === 0
          ? `No event is waiting. ${limit}`
          : `${formatCount(waiting)} waiting, ${formatCount(undelivered)} undelivered. ${limit}`
      }
    >
      {hasGate && waiting > 0 && (
        <li className="px-3.5 py-2 text-muted">
          Events go with the next tick that passes the gate. Wake delivers them now.
        </li>
      )}
      {events.map((event) => (
        <EventRow key={event.id} agentId={agentId} event={event} />
      ))}
      {total > shown && (
        <li className="px-1.5 py-1">
          <ShowMore left={total - shown} noun="event" onClick={showMore} />
        </li>
      )}
    </Card>
  );
}

function EventRow({ agentId, event }: { agentId: number; event: QueuedEvent }): ReactElement {
  const { id: eventId, kind, label, preview, receivedAt, state, failures, lastReason } = event;
  const today = useToday();
  return (
    <Row
      icon={viewOf(kind).icon}
      title={
        <>
          <span className="mr-1">{label}</span> <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        </>
      }
      detail={
        <>
          <code className="line-clamp-2">{preview}</code>
          Received {formatMoment(receivedAt, today)}
          {failures > 0 && ` · tried in ${counted(failures, 'tick')}`}
          {lastReason !== null && ` · ${lastReason}`}
        </>
      }
      actions={
        <>
          {state === 'undelivered' && (
            <Button onClick={() => attempt('queue.retry', { agentId, eventId }, 'Queued it again')}>Retry</Button>
          )}
          {state !== 'offered' && (
            <IconButton
              icon={X}
              label={`Discard ${label}`}
              onClick={() => attempt('queue.discard', { agentId, eventId }, 'Discarded the event')}
            />
          )}
        </>
      }
    />
  );
}
