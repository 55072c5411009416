import type { ReactElement } from 'react';
import { counted } from '../../../shared/format.ts';
import { attempt } from '../../state/api.ts';
import { useFleet, useLedgerChanges } from '../../state/fleet.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { Notice, ProblemNotice } from '../../ui/notice.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { withCode } from '../../ui/with-code.tsx';
import { GateCard, GateSuggestionNotice } from './gate-card.tsx';
import { QueueCard } from './queue-card.tsx';
import { TriggersCard } from './triggers-card.tsx';

export function TriggersTab({ agent }: TabProps): ReactElement {
  const agentId = agent.id;
  // Whether the folder is shared depends on the other agents too.
  const fleetVersion = useFleet(({ agents }) =>
    [...agents.values()].map(({ id, revision, want }) => `${id}.${revision}.${want}`).join(),
  );
  const version = [usePushCount('triggers', agentId), fleetVersion].join();
  const { value: overview, problem } = useQuery(
    'triggers.status',
    { agentId },
    [version, useLedgerChanges(agentId)].join(),
  );
  const undelivered = overview?.queue.undelivered ?? 0;
  return (
    <div className="@container min-w-0 flex-1 space-y-2.5 overflow-y-auto px-6 py-4 *:max-w-230">
      {problem && <ProblemNotice problem={problem} />}
      {overview?.warnings.map(({ cause, remedy }) => (
        <Notice key={cause}>
          <p>{cause}</p>
          <p className="text-muted">{withCode(remedy)}</p>
        </Notice>
      ))}
      {undelivered > 0 && (
        <Notice
          tone="bad"
          actions={
            <Button
              onClick={() => attempt('queue.retry', { agentId }, `Queued ${counted(undelivered, 'event')} again`)}
            >
              Retry all
            </Button>
          }
        >
          {counted(undelivered, 'event')} in the queue could not be delivered.
        </Notice>
      )}
      {overview?.suggestion && <GateSuggestionNotice agentId={agentId} suggestion={overview.suggestion} />}
      <TriggersCard agent={agent} version={version} />
      <GateCard agent={agent} avoided={overview?.avoided} />
      {overview && (
        <QueueCard
          agentId={agentId}
          counts={overview.queue}
          hasGate={agent.definition.gate !== null}
          version={version}
        />
      )}
    </div>
  );
}
