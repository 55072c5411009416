import type { ReactElement } from 'react';
import type { Conversation } from '../../../shared/api/agents.ts';
import { formatClock, formatCount } from '../../../shared/format.ts';
import { type Tokens, totalTokens } from '../../../shared/ledger.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { formatDay, formatMoment, isSameDay } from '../../../shared/timeline/times.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { formatEstimate } from '../status/spend-meter.tsx';

const SHORT_ID_LENGTH = 8;

export function ConversationRow(props: { status: AgentStatus; conversation: Conversation }): ReactElement {
  const { status, conversation } = props;
  const { sessionId, endReason, ticks, tokens, costUsd } = conversation;
  const shortId = sessionId.slice(0, SHORT_ID_LENGTH);
  const span = describeSpan(conversation, useToday());
  const done =
    status.workingSince === null
      ? `Resumed conversation ${shortId}`
      : `Conversation ${shortId} follows the running tick`;
  return (
    <tr className="border-t">
      <td className="w-full max-w-0 py-2 pl-3.5 text-left">
        <div title={span} className="truncate font-medium">
          {span}
        </div>
        <div className="whitespace-normal text-muted">
          <code title={sessionId} className="text-sm">
            {shortId}
          </code>
          {` · ${endReason ?? 'Still open'}`}
        </div>
      </td>
      <td>{formatCount(ticks)}</td>
      <td title={describeTokens(tokens)}>{formatCount(totalTokens(tokens))}</td>
      <td className="@max-lg:hidden">{costUsd > 0 ? formatEstimate(costUsd) : '–'}</td>
      <td>
        {sessionId === status.sessionId ? (
          <Badge tone="accent">Current</Badge>
        ) : (
          <Button
            small
            aria-label={`Resume conversation ${shortId}`}
            title="Carry on in this conversation, with all that was said in it"
            disabled={status.state === 'taken-over'}
            onClick={() => attempt('conversations.resume', { agentId: status.id, sessionId }, done)}
          >
            Resume
          </Button>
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
