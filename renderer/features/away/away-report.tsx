import { Check } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { counted } from '../../../shared/format.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { attempt } from '../../state/api.ts';
import { useMinute } from '../../state/clock.ts';
import { usePresence } from '../../state/presence.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { AgentNews } from './agent-news.tsx';

/** More would push the agents themselves off the screen. */
const AGENTS_AT_FIRST = 3;

export function AwayReport(): ReactElement | null {
  const minute = useMinute();
  const looks = usePresence((presence) => presence.looks);
  const { value: report, problem, refresh } = useQuery('report.read', {}, `${String(minute)} ${String(looks)}`);
  const [showsAll, setShowsAll] = useState(false);
  const isShown = report !== undefined && report.isOpen && report.agents.length > 0;
  useEffect(() => {
    usePresence.setState({ isReportOnScreen: isShown, ...(isShown && { hasUnread: false }) });
    return () => usePresence.setState({ isReportOnScreen: false });
  }, [isShown]);

  if (problem) return <ProblemNotice problem={problem} />;
  if (!isShown) return null;
  // Trouble first.
  const agents = report.agents.toSorted((a, b) => b.failures.items.length - a.failures.items.length);
  const shown = showsAll ? agents : agents.slice(0, AGENTS_AT_FIRST);
  return (
    <section aria-label="While you were away" className="space-y-2">
      <div className="flex items-center gap-2">
        <h2 className="font-semibold">While you were away</h2>
        <span className="flex-1 text-muted">since {formatMoment(report.since, minute)}</span>
        <Button small variant="ghost" icon={Check} onClick={() => attempt('report.dismiss', {}).then(refresh)}>
          Mark as read
        </Button>
      </div>
      <div className="divide-y overflow-hidden card">
        {shown.map((agent) => (
          <AgentNews key={agent.agentId} report={agent} />
        ))}
        {shown.length < agents.length && (
          <button
            className="w-full px-3.5 py-2 text-left text-accent -outline-offset-2 hover:bg-hover/60"
            onClick={() => setShowsAll(true)}
          >
            Show {counted(agents.length - shown.length, 'more agent')}
          </button>
        )}
      </div>
    </section>
  );
}
