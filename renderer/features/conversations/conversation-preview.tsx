import type { ReactElement } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { withoutMarks } from '../../../shared/timeline/cut-text.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';

const TURNS_SHOWN = 8;

interface PreviewProps {
  status: AgentStatus;
  sessionId: string;
  /** When it was had, in words. */
  span: string;
  onClose: () => void;
}

/** Where an earlier conversation left off, to be read before going back to it. */
export function ConversationPreview({ status, sessionId, span, onClose }: PreviewProps): ReactElement {
  const agentId = status.id;
  const { value: turns, problem } = useQuery('conversations.turns', { agentId, sessionId, limit: TURNS_SHOWN });
  const today = useToday();

  async function resume(): Promise<void> {
    const done = status.workingSince === null ? 'Resumed the conversation' : 'It resumes after the running tick';
    if ((await attempt('conversations.resume', { agentId, sessionId }, done)).ok) onClose();
  }

  const footer = (
    <>
      <code className="mr-auto text-sm text-muted">{sessionId}</code>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={status.state === 'taken-over'} onClick={resume}>
        Resume
      </Button>
    </>
  );
  return (
    <Dialog
      wide
      title="Go back to this conversation?"
      description={`${span}. The agent will remember all of it. The current one stays in the list.`}
      footer={footer}
      onClose={onClose}
    >
      {problem && <ProblemNotice problem={problem} />}
      {turns?.length === 0 && <p className="text-muted">None of its ticks are in the timeline.</p>}
      <ol aria-label="Its last turns" className="card divide-y empty:hidden">
        {turns?.map((turn) => (
          <li key={turn.id} className="px-3.5 py-2 wrap-anywhere">
            <p className="text-sm text-muted">{`${turnName(turn)} · ${formatMoment(turn.startedAt, today)}`}</p>
            {withoutMarks(turn.summary ?? '')}
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
