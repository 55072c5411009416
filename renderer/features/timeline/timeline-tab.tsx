import { ListTree } from 'lucide-react';
import { type ReactElement, useEffect, useLayoutEffect } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import type { Density } from '../../../shared/timeline/rows.ts';
import { act } from '../../state/actions.ts';
import { useNavigation } from '../../state/navigation.ts';
import { usePreferences } from '../../state/preferences.ts';
import { feedTimeline, landingAt, showEntry, showLatest } from '../../state/timeline-feed.ts';
import { changeTimeline, useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { PromptPanel } from '../prompt/prompt-panel.tsx';
import { TickStrip } from '../status/tick-strip.tsx';
import { MessageBox } from './message-box.tsx';
import { entryAtTop, TimelineList } from './timeline-list.tsx';

const STRIP_LENGTH = 100;
const DENSITIES = [
  { value: 'outcomes', label: 'Outcomes' },
  { value: 'steps', label: 'Steps' },
  { value: 'everything', label: 'Everything' },
] as const;

export function TimelineTab({ status, agent }: TabProps): ReactElement {
  const density = usePreferences((preferences) => preferences.density);
  const soughtEntryId = useNavigation((navigation) => navigation.soughtEntryId);

  useLayoutEffect(() => feedTimeline(status.id), [status.id]);
  useEffect(() => {
    if (soughtEntryId === null) return;
    void showEntry(soughtEntryId);
    useNavigation.setState({ soughtEntryId: null });
  }, [soughtEntryId]);

  return (
    <>
      <div className="flex min-w-0 flex-1 flex-col">
        <div className="mx-auto flex w-full max-w-302.5 items-center justify-between gap-4 px-6 pt-4 pb-2">
          <TickStrip agentId={status.id} length={STRIP_LENGTH} isAsking={status.state === 'needs-you'} />
          <Segmented label="Density" value={density} options={DENSITIES} onChange={setDensity} />
        </div>
        <TimelineBody status={status} />
        <MessageBox status={status} />
      </div>
      <PromptPanel status={status} agent={agent} />
    </>
  );
}

function TimelineBody({ status }: { status: AgentStatus }): ReactElement {
  const problem = useTimeline((timeline) => timeline.problem);
  const isLoaded = useTimeline((timeline) => timeline.agentId === status.id && timeline.stretch !== null);
  const isEmpty = useTimeline((timeline) => timeline.rows.length === 0);
  const landings = useTimeline((timeline) => timeline.landing.count);

  if (problem) {
    return (
      <div className="flex-1 px-6 py-2">
        <ProblemNotice problem={problem} actions={<Button onClick={showLatest}>Try again</Button>} />
      </div>
    );
  }
  if (!isLoaded) return <div className="flex-1" />;
  if (!isEmpty) return <TimelineList key={landings} folder={status.folder} />;
  const action = status.state === 'stopped' ? 'resume' : 'wake';
  return (
    <EmptyState
      icon={ListTree}
      title="No ticks yet"
      actions={
        <Button onClick={() => act(status, action)}>
          {action === 'resume' ? 'Start the agent' : 'Run a tick now'}
        </Button>
      }
    >
      Each tick appears here as it runs, with its tool calls, its cost and why it ended.
    </EmptyState>
  );
}

/** Every row changes its height, so the list starts afresh at the entry that the reader was on. */
function setDensity(density: Density): void {
  const { view, isFollowing } = useTimeline.getState();
  usePreferences.setState({ density });
  changeTimeline({ view: { ...view, density, toggled: new Set() }, ...landingAt(isFollowing ? null : entryAtTop()) });
}
