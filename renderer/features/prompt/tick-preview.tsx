import { type ReactElement, useDeferredValue } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { describeSize, wholeText } from '../../../shared/tick-text.ts';
import { useDraft } from '../../state/drafts.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { TickTextView } from './tick-text-view.tsx';

export function TickPreview({ status }: { status: AgentStatus }): ReactElement {
  const { id: agentId, revision, promptVersion, state, sessionId } = status;
  const pushes = [useLedgerChanges(agentId), usePushCount('triggers', agentId), usePushCount('changes', agentId)];
  const version = [revision, promptVersion, state, sessionId, ...pushes].join();
  const { value: preview, problem } = useQuery('tick.preview', { agentId }, version);
  const draft = useDeferredValue(useDraft(agentId, 'prompt')[0]);
  if (problem) return <ProblemNotice problem={problem} />;
  if (!preview) return <Loading what="the preview" />;

  const text = { briefing: preview.briefing, prompt: draft ?? preview.prompt };
  const whole = wholeText(text);
  return (
    <>
      <div className="flex items-start gap-2">
        <p className="flex-1 text-muted">
          <span className="text-ink">
            {draft === null ? 'The next tick sends' : 'With your draft, the next tick would send'} this,{' '}
            {describeSize(whole)}.
          </span>{' '}
          {preview.unknowns.join(' ')}
        </p>
        <CopyButton label="Copy the text" text={() => whole} />
      </div>
      <TickTextView text={text} isDraft={draft !== null} />
    </>
  );
}
