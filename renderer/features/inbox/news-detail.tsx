import type { ReactElement } from 'react';
import { formatCount } from '../../../shared/format.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { News, Unread } from '../../../shared/news.ts';
import type { AgentStatus, Hold } from '../../../shared/status.ts';
import { withinFolder } from '../../../shared/timeline/describe-call.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { askToUndo, openChanges, openDiff } from '../../state/changes.ts';
import { useToday } from '../../state/clock.ts';
import { askTimeline } from '../../state/intents.ts';
import { markRead } from '../../state/news.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Output } from '../../ui/output.tsx';
import { withCode } from '../../ui/with-code.tsx';
import { CheckFailure } from '../checks/check-failure.tsx';
import { HoldButtons } from '../status/holds.tsx';
import { DetailLayout } from './detail-layout.tsx';
import { useTurn } from './use-turn.ts';

const FAILURE_LINES = 6;

export function NewsDetail(props: { status: AgentStatus; news: Unread; hold: Hold | undefined }): ReactElement {
  const { status, news, hold } = props;
  const { id: agentId } = status;
  const { kind, entryId, lastId } = news;
  const { value: all, problem } = useQuery('inbox.list', { agentId, kind }, lastId);
  const turn = useTurn(agentId, entryId);
  const check = turn?.events.filter((event) => event.type === 'check').findLast(({ role }) => role === 'check');
  const isAboutCheck = kind !== 'message' && kind !== 'done';

  const actions = (
    <>
      <Button variant="primary" data-key="e" onClick={() => markRead(agentId, news)}>
        Mark as read
      </Button>
      {kind === 'message' && (
        <Button data-key="r" onClick={() => askTimeline(agentId, 'write-message')}>
          Reply
        </Button>
      )}
      {kind === 'done' && status.unreviewedTurns > 0 && (
        <Button data-key="o" onClick={() => openChanges(agentId, { kind: 'unreviewed' })}>
          Open the diff
        </Button>
      )}
      {kind !== 'done' && turn && <TurnButtons entry={turn.entry} />}
      {hold && <HoldButtons status={status} hold={hold} />}
    </>
  );
  return (
    <DetailLayout actions={actions}>
      {problem && <ProblemNotice problem={problem} />}
      {hold && <p className="text-bad">The agent is held. {hold.remedy}</p>}
      {(all?.items ?? [news]).map((each) => (
        <Piece key={each.lastId} news={each} />
      ))}
      {all?.hasMore && <p className="text-muted">Earlier ones are in the timeline.</p>}
      {isAboutCheck && check?.output && (
        <div className="rounded-md bg-page p-2">
          {check.result === 'passed' ? (
            <Output text={withinFolder(check.output, status.workFolder)} />
          ) : (
            <CheckFailure output={check.output} folder={status.workFolder} lines={FAILURE_LINES} />
          )}
        </div>
      )}
    </DetailLayout>
  );
}

function Piece({ news: { text, number, at, count } }: { news: News }): ReactElement {
  const moment = formatMoment(at, useToday());
  const place = number === null ? moment : `tick ${formatCount(number)}, ${moment}`;
  return (
    <div>
      <p className="whitespace-pre-wrap">{withCode(text)}</p>
      <p className="text-sm text-muted first-letter:uppercase">
        {count > 1 ? `${formatCount(count)} times, last in ${place}` : place}
      </p>
    </div>
  );
}

function TurnButtons({ entry: { agentId, id: entryId, changes } }: { entry: Entry }): ReactElement | null {
  if (!changes?.files) return null;
  return (
    <>
      <Button data-key="o" onClick={() => openDiff(agentId, entryId)}>
        Open the diff
      </Button>
      {!changes.undone && (
        <Button data-key="u" onClick={() => askToUndo(agentId, { entryId })}>
          Undo…
        </Button>
      )}
    </>
  );
}
