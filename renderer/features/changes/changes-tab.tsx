import { Check, CheckCheck, ChevronDown, FileDiff, Undo2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ChangeScope, ChangingTurn } from '../../../shared/api/changes.ts';
import { DAY_MS } from '../../../shared/duration.ts';
import { counted } from '../../../shared/format.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { askToUndo, markReviewed, openDiff, useChanges } from '../../state/changes.ts';
import { useToday } from '../../state/clock.ts';
import { openAgent } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { Menu } from '../../ui/menu.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { MergePanel } from '../merge/merge-panel.tsx';
import { ChangeReview } from './change-review.tsx';
import { ChangeTotals } from './change-totals.tsx';

const PERIODS = [
  { value: 'unreviewed', label: 'To review', days: null },
  { value: 'day', label: '24 hours', days: 1 },
  { value: 'week', label: '7 days', days: 7 },
] as const;
type Period = (typeof PERIODS)[number]['value'];

/** The timeline has the earlier ones. */
const TURNS_IN_MENU = 12;

export function ChangesTab({ status: { id: agentId }, agent }: TabProps): ReactElement {
  const [{ period, scope }, setShown] = useState(() => shownFor('unreviewed'));
  const changes = useChanges(agentId, scope);
  const { turns = [], files = [] } = changes.value ?? {};
  const [first, last] = [turns[0], turns.at(-1)];
  const hasWorktree = agent.definition.worktree !== false;

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-6 py-2">
        <Segmented label="Period" value={period} options={PERIODS} onChange={(chosen) => setShown(shownFor(chosen))} />
        {first && <TurnsMenu agentId={agentId} turns={turns} />}
        <span className="flex-1 whitespace-nowrap text-muted">{first && <ChangeTotals files={files} />}</span>
        <div role="group" aria-label="What to do with the changes" className="flex gap-2">
          {first && files.some(({ isUndone }) => !isUndone) && (
            <Button icon={Undo2} onClick={() => askToUndo(agentId, { entryId: first.id, andLater: true })}>
              Undo all…
            </Button>
          )}
          {last && period === 'unreviewed' && (
            <Button
              variant={hasWorktree ? 'plain' : 'primary'}
              icon={Check}
              onClick={() => markReviewed(agentId, last.id)}
            >
              Mark as reviewed
            </Button>
          )}
        </div>
      </div>
      {hasWorktree && (
        <div className="shrink-0 border-b px-6 py-2">
          <MergePanel agentId={agentId} />
        </div>
      )}
      {changes.value && !first ? (
        <NoChanges agentId={agentId} period={period} hasSnapshots={agent.definition.snapshots} />
      ) : (
        <ChangeReview agentId={agentId} scope={scope} changes={changes} />
      )}
    </div>
  );
}

function shownFor(period: Period): { period: Period; scope: ChangeScope } {
  const days = PERIODS.find(({ value }) => value === period)?.days;
  return { period, scope: days ? { kind: 'since', at: Date.now() - days * DAY_MS } : { kind: 'unreviewed' } };
}

function TurnsMenu({ agentId, turns }: { agentId: number; turns: ChangingTurn[] }): ReactElement {
  const today = useToday();
  const items = turns
    .slice(-TURNS_IN_MENU)
    .toReversed()
    .map((turn) => ({
      label: `${turnName(turn)} · ${formatMoment(turn.startedAt, today)}`,
      onSelect: () => openDiff(agentId, turn.id),
    }));
  return (
    <Menu items={items}>
      <Button small variant="ghost" title="Show one of them alone">
        {counted(turns.length, turns.every(({ kind }) => kind === 'tick') ? 'tick' : 'turn')}
        <ChevronDown size={13} />
      </Button>
    </Menu>
  );
}

function NoChanges(props: { agentId: number; period: Period; hasSnapshots: boolean }): ReactElement {
  if (!props.hasSnapshots) {
    const settings = <Button onClick={() => openAgent(props.agentId, 'settings')}>Open Settings</Button>;
    return (
      <EmptyState icon={FileDiff} title="Snapshots are off" actions={settings}>
        Turn them on to see what each tick changes, and to be able to undo it.
      </EmptyState>
    );
  }
  return props.period === 'unreviewed' ? (
    <EmptyState icon={CheckCheck} title="Nothing to review">
      What the agent changes or commits gathers here until you mark it as reviewed.
    </EmptyState>
  ) : (
    <EmptyState icon={FileDiff} title="No changes">
      The agent changed no file in this time.
    </EmptyState>
  );
}
