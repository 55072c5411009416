import type { ReactNode } from 'react';
import { formatDuration, HOUR_MS, SECOND_MS } from '../../../shared/duration.ts';
import { counted } from '../../../shared/format.ts';
import { NEWS_LABELS } from '../../../shared/news.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { formatCountdown, formatMoment } from '../../../shared/timeline/times.ts';
import { useNow } from '../../state/clock.ts';
import { LastSeen } from '../machines/machine-state.tsx';
import { STATE_LOOKS } from './state-mark.tsx';

/** What the agent is doing, or what it waits for. */
export function StatusLine({ status }: { status: AgentStatus }): ReactNode {
  const { state, reason, workingSince, nextTickAt, unanswered, review, unchecked, unread } = status;
  const words = reason ?? STATE_LOOKS[state].label;
  if (state === 'unreachable') return <LastSeen agentId={status.id} />;
  if (state === 'working' && workingSince !== null) {
    return (
      <>
        {words} · <Elapsed since={workingSince} />
      </>
    );
  }
  if (state !== 'needs-you' && state !== 'held' && state !== 'taken-over') {
    if (unanswered > 0) return `${counted(unanswered, 'request')} unanswered`;
    if (review) return 'A change to review';
    if (unchecked) return 'Its check did not run';
    const news = unread.find(({ kind }) => kind !== 'done');
    if (news) return news.kind === 'message' ? news.text : NEWS_LABELS[news.kind];
  }
  if ((state === 'waiting' || state === 'parked') && nextTickAt !== null)
    return <NextTick at={nextTickAt} doing={reason} />;
  return state === 'waiting' ? (reason ?? 'No tick is due') : words;
}

export function Elapsed({ since }: { since: number }): ReactNode {
  return formatDuration(Math.max(1, Math.floor((useNow() - since) / SECOND_MS)) * SECOND_MS);
}

export function Countdown({ to }: { to: number }): ReactNode {
  return formatCountdown(to - useNow());
}

function NextTick({ at, doing }: { at: number; doing: string | null }): ReactNode {
  const now = useNow();
  // A check before a tick can take minutes.
  if (at <= now && doing !== null) return doing;
  return at - now < HOUR_MS ? `Next tick in ${formatCountdown(at - now)}` : `Next tick ${formatMoment(at, now)}`;
}
