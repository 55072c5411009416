import { MessagesSquare } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isOff } from '../../../shared/status.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { ESTIMATE_HINT } from '../status/spend-meter.tsx';
import { ConversationPanel } from './conversation-panel.tsx';
import { ConversationRow } from './conversation-row.tsx';

/** An agent that clears after every tick has a conversation for each. */
const PAGE_SIZE = 50;

export function ConversationsTab({ status, agent }: TabProps): ReactElement {
  const [pageStarts, setPageStarts] = useState<number[]>([]);
  const { value, problem } = useQuery(
    'conversations.list',
    { agentId: status.id, startedBefore: pageStarts.at(-1), limit: PAGE_SIZE + 1 },
    `${String(status.sessionId)} ${String(useLedgerChanges(status.id))}`,
  );
  const rows = value?.slice(0, PAGE_SIZE) ?? [];
  const olderThan = (value?.length ?? 0) > PAGE_SIZE ? rows.at(-1)?.startedAt : undefined;

  return (
    <>
      <div className="flex min-w-0 flex-1 flex-col gap-3 px-6 py-4">
        {problem && <ProblemNotice problem={problem} />}
        {value?.length === 0 && pageStarts.length === 0 && (
          <EmptyState icon={MessagesSquare} title="No conversation yet">
            The first tick that reaches the model starts one. Press {isOff(status.state) ? 'Start' : 'Wake'} to begin.
          </EmptyState>
        )}
        {rows.length > 0 && (
          <div className="@container min-h-0 overflow-y-auto card">
            <table
              aria-label="Conversations"
              className="w-full text-right whitespace-nowrap tabular-nums [&_:is(th,td)]:pr-3.5 @xl:[&_:is(th,td)+*]:pl-4"
            >
              <thead className="sticky top-0 z-1 bg-card text-muted [&_th]:h-9 [&_th]:font-normal">
                <tr>
                  <th className="pl-3.5 text-left">Conversation</th>
                  <th>Ticks</th>
                  <th>Tokens</th>
                  <th title={ESTIMATE_HINT} className="@max-lg:hidden">
                    Cost
                  </th>
                  <th>
                    <span className="sr-only">Action</span>
                  </th>
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <ConversationRow key={row.sessionId} status={status} conversation={row} />
                ))}
              </tbody>
            </table>
          </div>
        )}
        {(pageStarts.length > 0 || olderThan !== undefined) && (
          <div className="flex justify-end gap-2">
            <Button disabled={pageStarts.length === 0} onClick={() => setPageStarts(pageStarts.slice(0, -1))}>
              Newer
            </Button>
            <Button
              disabled={olderThan === undefined}
              onClick={() => olderThan && setPageStarts([...pageStarts, olderThan])}
            >
              Older
            </Button>
          </div>
        )}
      </div>
      <ConversationPanel status={status} agent={agent} />
    </>
  );
}
