import type { ReactElement } from 'react';
import type { Outcome } from '../../../shared/ledger.ts';
import { describeCall } from '../../../shared/timeline/describe-call.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { useQuery } from '../../state/query.ts';
import { NO_FILTER, setFilter } from '../../state/timeline-feed.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';
import { OUTCOME_LOOKS } from '../status/outcome-looks.ts';

const OFFERED: Outcome[] = ['worked', 'idle', 'blocked', 'failed', 'interrupted', 'missed', 'skipped'];
const SELECT = 'h-6 max-w-48 min-w-0 truncate rounded-md border bg-card pl-2 text-ink';

export function FilterBar({ agentId }: { agentId: number }): ReactElement {
  const filter = useTimeline((timeline) => timeline.filter ?? NO_FILTER);
  const tools = useQuery('timeline.tools', { agentId }, useLedgerChanges(agentId)).value ?? [];
  return (
    <div role="group" aria-label="Filter" className="flex items-center gap-2 text-sm whitespace-nowrap text-muted">
      Show
      <select
        autoFocus
        aria-label="Outcome"
        className={SELECT}
        value={filter.outcome ?? ''}
        onChange={({ target }) =>
          void setFilter({ ...filter, outcome: OFFERED.find((outcome) => outcome === target.value) ?? null })
        }
      >
        <option value="">Any outcome</option>
        {OFFERED.map((outcome) => (
          <option key={outcome} value={outcome}>
            {outcome === 'skipped' ? 'Skipped by a hold' : OUTCOME_LOOKS[outcome].label}
          </option>
        ))}
      </select>
      with
      <select
        aria-label="Tool"
        className={SELECT}
        value={filter.tool ?? ''}
        onChange={({ target }) => void setFilter({ ...filter, tool: target.value || null })}
      >
        <option value="">Any tool</option>
        {tools.map((tool) => {
          const { name, gist: server } = describeCall({ tool, input: {} }, '');
          return (
            <option key={tool} value={tool}>
              {server ? `${name} (${server})` : name}
            </option>
          );
        })}
      </select>
      {filter !== NO_FILTER && (
        <Button small variant="ghost" onClick={() => setFilter(NO_FILTER)}>
          Show all
        </Button>
      )}
    </div>
  );
}
