import { type ReactElement, useState } from 'react';
import type { Conversation } from '../../../shared/api/agents.ts';
import { formatClock, formatCount } from '../../../shared/format.ts';
import { type Tokens, totalTokens } from '../../../shared/ledger.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { withoutMarks } from '../../../shared/timeline/cut-text.ts';
import { formatDay, formatMoment, isSameDay } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { formatEstimate } from '../status/spend-meter.tsx';
import { ConversationPreview } from './conversation-preview.tsx';

export function ConversationRow(props: { status: AgentStatus; conversation: Conversation }): ReactElement {
  const { status, conversation } = props;
  const { sessionId, about, endReason, ticks, tokens, costUsd } = conversation;
  const [isOpen, setOpen] = useState(false);
  const span = describeSpan(conversation, useToday());
  const title = about === null ? 'Nothing said yet' : withoutMarks(about);
  return (
    <tr className="border-t">
      <td className="w-full max-w-0 py-2 pl-3.5 text-left">
        <div title={title} className={`truncate ${about === null ? 'text-muted' : 'font-medium'}`}>
          {title}
        </div>
        <div className="whitespace-normal text-muted">{endReason === null ? span : `${span} · ${endReason}`}</div>
      </td>
      <td>{formatCount(ticks)}</td>
      <td title={describeTokens(tokens)}>{formatCount(totalTokens(tokens))}</td>
      <td className="@max-lg:hidden">{costUsd > 0 ? formatEstimate(costUsd) : '–'}</td>
      <td>
        {sessionId === status.sessionId ? (
          <Badge tone="accent">Current</Badge>
        ) : (
          <Button small aria-label={`Resume the conversation of ${span}…`} onClick={() => setOpen(true)}>
            Resume…
          </Button>
        )}
        {isOpen && (
          <ConversationPreview status={status} sessionId={sessionId} span={span} onClose={() => setOpen(false)} />
        )}
      </td>
    </tr>
  );
}

function describeSpan({ startedAt, endedAt }: Conversation, today: number): string {
  const start = `${formatDay(startedAt, today)} ${formatClock(startedAt)}`;
  if (endedAt === null) return `${start} to now`;
  const end = isSameDay(startedAt, endedAt) ? formatClock(endedAt) : formatMoment(endedAt, today);
  return start.endsWith(end) && isSameDay(startedAt, endedAt) ? start : `${start} to ${end}`;
}

function describeTokens({ input, output, cacheRead, cacheWrite }: Tokens): string {
  const parts = { in: input, out: output, 'read from the cache': cacheRead, 'written to the cache': cacheWrite };
  return Object.entries(parts)
    .map(([words, count]) => `${formatCount(count)} ${words}`)
    .join('\n');
}
