import { Check } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { attempt } from '../../state/api.ts';
import { useMinute } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { usePresence } from '../../state/presence.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { AgentSummary } from './agent-summary.tsx';

export function AwayReport(): ReactElement | null {
  const minute = useMinute();
  const looks = usePresence((presence) => presence.looks);
  // An answer in the inbox lets a tick end, and its row should say so.
  const busy = useFleet(
    ({ agents }) => [...agents.values()].filter(({ workingSince }) => workingSince !== null).length,
  );
  const isOnScreen = usePresence((presence) => presence.isReportOnScreen);
  const { value: report, problem, refresh } = useQuery('report.read', {}, [minute, looks, isOnScreen && busy].join());
  const isShown = report !== undefined && report.isOpen && report.agents.length > 0;
  useEffect(() => {
    usePresence.setState({ isReportOnScreen: isShown, ...(isShown && { hasUnread: false }) });
    return () => usePresence.setState({ isReportOnScreen: false });
  }, [isShown]);

  if (problem) return <ProblemNotice problem={problem} />;
  if (!isShown) return null;
  // Trouble first.
  const agents = report.agents.toSorted((a, b) => b.failures.items.length - a.failures.items.length);
  return (
    <section aria-label="While you were away" className="space-y-2">
      <div className="flex items-center gap-2">
        <h2 className="font-semibold">While you were away</h2>
        <span className="flex-1 text-muted">since {formatMoment(report.since, minute)}</span>
        <Button small variant="ghost" icon={Check} onClick={() => attempt('report.dismiss', {}).then(refresh)}>
          Dismiss the report
        </Button>
      </div>
      <div className="overflow-hidden card px-1.5">
        <table className="w-full table-fixed text-left">
          <thead>
            <tr className="h-7 text-sm text-muted *:px-2 *:font-normal">
              <th className="w-36 xl:w-54">Agent</th>
              <th>What it did</th>
              <th className="w-32 xl:w-40">Changed</th>
              <th className="w-26 xl:w-44">Check</th>
              <th className="w-17 text-right">Cost</th>
            </tr>
          </thead>
          {agents.map((agent) => (
            <AgentSummary key={agent.agentId} report={agent} since={report.since} />
          ))}
        </table>
      </div>
    </section>
  );
}
