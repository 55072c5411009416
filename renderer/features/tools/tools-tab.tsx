import { type ReactElement, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { Confinement } from '../../../shared/sandbox/walls.ts';
import type { ScopeOverview } from '../../../shared/scope/overview.ts';
import { useMinute } from '../../state/clock.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { reviewTrust } from '../../state/trust.ts';
import { Button } from '../../ui/button.tsx';
import { Notice, ProblemNotice } from '../../ui/notice.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { SandboxCard } from '../sandbox/sandbox-card.tsx';
import { BuiltInCard } from './built-in-card.tsx';
import { FilePanel } from './file-panel.tsx';
import { useMcpCheck } from './mcp-check.ts';
import { useMcpDocument } from './mcp-document.ts';
import { OtherRulesCard } from './other-rules-card.tsx';
import type { Scope } from './scope.ts';
import { ScopeBar } from './scope-bar.tsx';
import { ServerCards } from './server-cards.tsx';

export function ToolsTab({ status, agent }: TabProps): ReactElement | null {
  // Asking makes the core look at the servers, so a tool that one adds while the agent rests shows within a minute.
  const minute = useMinute();
  const version = [
    usePushCount('scope', agent.id),
    useLedgerChanges(agent.id),
    status.revision,
    status.pid,
    minute,
  ].join();
  const { value, problem, refresh } = useQuery('scope.overview', { agentId: agent.id }, version);
  // A save answers with the overview. It stands in until the query catches up, so the old text never flashes back.
  const [answer, setAnswer] = useState<{ overview: ScopeOverview; replaces: ScopeOverview }>();

  if (problem) {
    return (
      <div className="flex-1 px-6 py-4">
        <ProblemNotice problem={problem} actions={<Button onClick={refresh}>Try again</Button>} />
      </div>
    );
  }
  if (!value) return null;
  return (
    <Tools
      agent={agent}
      confinement={status.sandbox}
      overview={answer?.replaces === value ? answer.overview : value}
      isReviewShownAbove={status.holds.some(({ offer }) => offer === 'review-trust')}
      onAnswer={(overview) => {
        if (overview) setAnswer({ overview, replaces: value });
        refresh();
      }}
    />
  );
}

interface ToolsProps {
  agent: Agent;
  confinement: Confinement;
  overview: ScopeOverview;
  isReviewShownAbove: boolean;
  onAnswer: (overview: ScopeOverview | null) => void;
}

function Tools({ agent, confinement, overview, isReviewShownAbove, onAnswer }: ToolsProps): ReactElement {
  const { id, definition } = agent;
  const mcp = useMcpDocument(id, overview.file, onAnswer);
  const check = useMcpCheck(agent, mcp.file);
  const isConfined = confinement === 'full' || confinement === 'partial';
  const scope: Scope = {
    agentId: id,
    rules: definition.tools,
    optionalServers: definition.optionalServers,
    tools: [
      ...overview.servers.flatMap(({ state, tools }) => (state === 'disabled' ? [] : tools)),
      ...overview.builtIns,
    ],
    change: (change, done) => attemptRevision(id, ({ tools }) => ({ tools: change(tools) }), done),
  };
  return (
    <>
      <div className="@container min-w-0 flex-1 space-y-2.5 overflow-y-auto px-6 py-4">
        {overview.trustSummary !== null && !isReviewShownAbove && (
          <Notice actions={<Button onClick={() => reviewTrust(id)}>Review</Button>}>{overview.trustSummary}</Notice>
        )}
        <ScopeBar scope={scope} mcp={mcp} isConfined={isConfined} />
        <ServerCards scope={scope} mcp={mcp} views={overview.servers} diagnostics={check.diagnostics} />
        <SandboxCard agent={agent} confinement={confinement} />
        <BuiltInCard scope={scope} tools={overview.builtIns} isConfined={isConfined} />
        <OtherRulesCard scope={scope} />
      </div>
      <FilePanel mcp={mcp} check={check} />
    </>
  );
}
