import { Tabs } from 'radix-ui';
import type { ReactElement } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { useAgent } from '../../state/definitions.ts';
import { askTimeline } from '../../state/intents.ts';
import { openAgent } from '../../state/navigation.ts';
import { useShown } from '../../state/shown.ts';
import { Button } from '../../ui/button.tsx';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { HoldNotice } from '../status/holds.tsx';
import { TakeOverButton } from '../terminal/take-over-button.tsx';
import { AgentHeader } from './agent-header.tsx';
import { LeftForYou } from './left-for-you.tsx';
import { PlaceButtons } from './place-buttons.tsx';
import { AGENT_TABS } from './tabs.tsx';

export function AgentScreen({ status }: { status: AgentStatus }): ReactElement {
  const agent = useAgent(status);
  const tabId = useShown((shown) => shown.tab);
  const { id: current, Panel } = AGENT_TABS.find(({ id }) => id === tabId) ?? AGENT_TABS[0];
  return (
    <Tabs.Root
      className="flex min-h-0 flex-1 flex-col"
      value={current}
      onValueChange={(tab) => {
        openAgent(status.id, tab);
      }}
    >
      <AgentHeader status={status} agent={agent} />
      <div className="flex shrink-0 items-start justify-between border-b px-6">
        <Tabs.List aria-label="Views of this agent" className="flex gap-5.5">
          {AGENT_TABS.map(({ id, label }) => (
            <Tabs.Trigger
              key={id}
              value={id}
              className="-mb-px group outline-none border-b-2 border-transparent pt-1 pb-2 text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
            >
              <span className="rounded-xs outline-offset-3 outline-accent group-focus-visible:outline-2">
                {id === 'terminal' && status.state === 'taken-over' ? 'Terminal' : label}
              </span>
              {id === 'changes' && status.unreviewedTurns > 0 && (
                <span
                  role="img"
                  aria-label="to review"
                  className="mb-px ml-1.5 inline-block size-1.5 rounded-full bg-accent"
                />
              )}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <div className="flex items-center gap-1">
          {status.state === 'needs-you' && current !== 'timeline' && (
            <Button small variant="primary" className="mr-1" onClick={() => askTimeline(status.id, 'answer')}>
              Answer
            </Button>
          )}
          <PlaceButtons agentId={status.id} />
          <TakeOverButton status={status} />
        </div>
      </div>
      {status.holds.length > 0 && (
        <section aria-label="Holds" className="max-h-[35%] shrink-0 space-y-2 overflow-y-auto border-b px-6 py-3">
          {status.holds.map((hold) => (
            <HoldNotice key={hold.code} status={status} hold={hold} />
          ))}
        </section>
      )}
      <LeftForYou status={status} />
      <Tabs.Content value={current} tabIndex={-1} className="flex min-h-0 flex-1 outline-none">
        <ErrorBoundary key={current}>
          <Panel status={status} agent={agent} />
        </ErrorBoundary>
      </Tabs.Content>
    </Tabs.Root>
  );
}
