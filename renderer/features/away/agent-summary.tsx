import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { AgentReport } from '../../../shared/api/report.ts';
import { describeCheck } from '../../../shared/checks.ts';
import { formatCount } from '../../../shared/format.ts';
import { describeChanges, headlineOf, partsOf, type ReportPart } from '../../../shared/report-words.ts';
import type { AgentStateName } from '../../../shared/status.ts';
import { openChanges, useChanges } from '../../state/changes.ts';
import { useFleet } from '../../state/fleet.ts';
import { Badge } from '../../ui/badge.tsx';
import { TONE_TEXT } from '../../ui/tone.ts';
import { withQuotes } from '../../ui/with-code.tsx';
import { ChangeTotals } from '../changes/change-totals.tsx';
import { CHECK_TONES } from '../checks/check-badge.tsx';
import { ESTIMATE_HINT, formatEstimate } from '../status/spend-meter.tsx';
import { AgentNews } from './agent-news.tsx';

/** The first of these that an agent has stands for its night. */
const TELLING_PARTS: ReportPart['id'][] = ['work', 'messages', 'failures', 'gaps', 'denials'];

const STILL_AT_IT: Partial<Record<AgentStateName, string>> = {
  'needs-you': 'Waiting for your answer',
  working: 'Still working',
};

/** One row of the report's table, which opens to all that the report has of the agent. */
export function AgentSummary({ report, since }: { report: AgentReport; since: number }): ReactElement {
  const { agentId, name, ticks, lastCheck, costUsd } = report;
  const [isOpen, setOpen] = useState(false);
  const parts = partsOf(report);
  const [telling] = TELLING_PARTS.flatMap((id) => parts.filter((part) => part.id === id));
  const state = useFleet(({ agents }) => agents.get(agentId)?.state);
  const said = withQuotes(telling?.lines[0]?.text ?? (state && STILL_AT_IT[state]) ?? 'Nothing to report');
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const check = lastCheck && describeCheck(lastCheck);
  return (
    <tbody aria-label={name} className="border-t">
      <tr className="h-8 *:truncate *:px-2">
        <th scope="row">
          <button
            aria-expanded={isOpen}
            title={headlineOf(report)}
            className="flex w-full items-center gap-1.5 rounded-sm font-semibold -outline-offset-2 hover:underline"
            onClick={() => setOpen(!isOpen)}
          >
            <Chevron size={13} className="shrink-0 text-muted" />
            <span className="truncate">{name}</span>
          </button>
        </th>
        <td>
          <div className="flex items-center gap-2">
            {telling?.id === 'messages' && <Badge tone="warn">Told you</Badge>}
            {ticks.failed > 0 && <Badge tone="bad">{formatCount(ticks.failed)} failed</Badge>}
            <span title={said} className={`truncate ${telling ? '' : 'text-muted'}`}>
              {said}
            </span>
            {telling?.id === 'work' && ticks.worked > 1 && (
              <span className="text-sm text-muted">and {formatCount(ticks.worked - 1)} more</span>
            )}
          </div>
        </td>
        <td>
          <Changed agentId={agentId} since={since} />
        </td>
        <td title={check ?? undefined} className={TONE_TEXT[toneOf(lastCheck)]}>
          {check ?? '–'}
        </td>
        <td title={ESTIMATE_HINT} className="text-right tabular-nums">
          {formatEstimate(costUsd)}
        </td>
      </tr>
      {isOpen && (
        <tr>
          <td colSpan={5}>
            <AgentNews report={report} />
          </td>
        </tr>
      )}
    </tbody>
  );
}

function toneOf(check: AgentReport['lastCheck']): keyof typeof TONE_TEXT {
  if (check === null) return 'plain';
  return check.changedTests ? 'warn' : CHECK_TONES[check.result];
}

function Changed({ agentId, since }: { agentId: number; since: number }): ReactElement {
  const scope = { kind: 'since', at: since } as const;
  const { files = [], turns = [] } = useChanges(agentId, scope).value ?? {};
  const standing = files.filter(({ isUndone }) => !isUndone);
  if (files.length === 0) return <span className="text-muted">{turns.length > 0 ? 'No net change' : '–'}</span>;
  return (
    <button className="rounded-sm -outline-offset-2 hover:underline" onClick={() => openChanges(agentId, scope)}>
      {standing.length > 0 ? <ChangeTotals files={standing} /> : describeChanges(files)}
    </button>
  );
}
