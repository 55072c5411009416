import { ListFilter, ListTree } from 'lucide-react';
import { type ReactElement, useLayoutEffect } from 'react';
import { type AgentStatus, isOff } from '../../../shared/status.ts';
import { act } from '../../state/actions.ts';
import { useNavigation } from '../../state/navigation.ts';
import { feedTimeline, NO_FILTER, setFilter, showLatest } from '../../state/timeline-feed.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { SidePanel } from '../../ui/layout.tsx';
import { lazily } from '../../ui/lazily.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import type { EarlyTabProps } from '../agent/tab-props.ts';
import { PromptPanel } from '../prompt/prompt-panel.tsx';
import { MessageBox } from './message-box.tsx';
import { TimelineList } from './timeline-list.tsx';
import { TimelineToolbar } from './timeline-toolbar.tsx';

const Workbench = lazily(async () => (await import('../prompt/workbench.tsx')).Workbench);

export function TimelineTab({ status, agent }: EarlyTabProps): ReactElement {
  // The editor waits for the rows. Built first, it would hold them up and cost a layout and a frame of its own.
  const hasAnswer = useTimeline(({ agentId, slice, problem }) => agentId === status.id && (slice ?? problem) !== null);
  const workbench = useNavigation((navigation) => navigation.workbench);
  // Before the first paint, which then has the rows that were fetched ahead.
  useLayoutEffect(() => feedTimeline(status.id), [status.id]);

  return (
    <>
      <div className="flex min-w-0 flex-1 flex-col">
        {workbench && agent ? (
          <Workbench status={status} agent={agent} view={workbench} />
        ) : (
          <>
            <TimelineToolbar agentId={status.id} isAsking={status.state === 'needs-you'} />
            <TimelineBody status={status} />
            <MessageBox status={status} />
          </>
        )}
      </div>
      <SidePanel label="Prompt and limits">
        {agent && hasAnswer && <PromptPanel status={status} agent={agent} />}
      </SidePanel>
    </>
  );
}

function TimelineBody({ status }: { status: AgentStatus }): ReactElement {
  const problem = useTimeline((timeline) => timeline.problem);
  const isLoaded = useTimeline((timeline) => timeline.agentId === status.id && timeline.slice !== null);
  const isEmpty = useTimeline((timeline) => timeline.rows.length === 0);
  const isFiltered = useTimeline((timeline) => timeline.filter !== null);
  const landings = useTimeline((timeline) => timeline.landing.count);

  if (problem) {
    return (
      <div className="flex-1 px-6 py-2">
        <ProblemNotice problem={problem} actions={<Button onClick={showLatest}>Try again</Button>} />
      </div>
    );
  }
  if (!isLoaded) return <Loading what="the timeline" />;
  if (!isEmpty) return <TimelineList key={landings} folder={status.workFolder} />;
  if (isFiltered) {
    return (
      <EmptyState
        icon={ListFilter}
        title="No tick passes this filter"
        actions={<Button onClick={() => setFilter(NO_FILTER)}>Show all ticks</Button>}
      >
        Choose another outcome or tool. A new tick that passes will appear here.
      </EmptyState>
    );
  }
  const action = isOff(status.state) ? 'resume' : 'wake';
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
