import type { ReactElement } from 'react';
import { formatCount } from '../../../shared/format.ts';
import { NEWS_LABELS, type Unread } from '../../../shared/news.ts';
import { openEntry } from '../../state/navigation.ts';
import { markRead } from '../../state/news.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { withCode } from '../../ui/with-code.tsx';

/** On an agent's own screen: why it is listed under Needs you. */
export function UnreadNews({ agentId, news }: { agentId: number; news: Unread }): ReactElement {
  const { kind, text, count, entryId } = news;
  const actions = (
    <>
      <Button onClick={() => openEntry(agentId, entryId)}>Show</Button>
      <Button onClick={() => markRead(agentId, news)}>Mark as read</Button>
    </>
  );
  return (
    <Notice actions={actions}>
      {kind === 'message' && `${NEWS_LABELS.message}: `}
      {withCode(text)}
      {count > 1 && <span className="text-muted"> (latest of {formatCount(count)})</span>}
    </Notice>
  );
}
