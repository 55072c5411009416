import { X } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import type { DiffRow } from '../../../shared/diff/diff-rows.ts';
import { commentMessage, lineName } from '../../../shared/diff/line-comment.ts';
import { attempt } from '../../state/api.ts';
import { settleDraft, useDraft } from '../../state/drafts.ts';
import { Button, IconButton } from '../../ui/button.tsx';

interface CommentBoxProps {
  agentId: number;
  path: string;
  row: DiffRow;
  onClose: () => void;
}

/** What was typed and not sent is there again at the next comment on this file. */
export function CommentBox({ agentId, path, row, onClose }: CommentBoxProps): ReactElement {
  const draftName = `comment/${path}`;
  const [draft, setDraft] = useDraft(agentId, draftName);
  const isSending = useRef(false);
  const comment = draft ?? '';
  const title = `Comment on ${lineName(row)}`;

  async function send(): Promise<void> {
    if (comment.trim() === '' || isSending.current) return;
    isSending.current = true;
    const text = commentMessage(path, row, comment);
    const sent = await attempt('agents.say', { agentId, text }, 'Sent your comment to the agent');
    isSending.current = false;
    if (!sent.ok) return;
    settleDraft(agentId, draftName, comment);
    onClose();
  }

  return (
    <div
      data-takes-escape
      className="shrink-0 space-y-1.5 border-t bg-page px-3.5 py-2.5"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <div className="flex items-center gap-2">
        <span className="shrink-0 font-semibold">{title}</span>
        <code className="min-w-0 flex-1 truncate text-sm text-muted">{row.text}</code>
        <IconButton small icon={X} label="Close the comment" onClick={onClose} />
      </div>
      <div className="flex items-center gap-2 card pr-2 focus-within:border-accent">
        <textarea
          autoFocus
          aria-label={title}
          rows={1}
          className="field-sizing-content max-h-32 min-w-0 flex-1 resize-none px-3 py-2 outline-none placeholder:truncate"
          placeholder="The agent gets this as a message, with the file and the line."
          value={comment}
          onChange={({ target }) => setDraft(target.value || null)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            void send();
          }}
        />
        <Button small variant="primary" disabled={comment.trim() === ''} onClick={send}>
          Send
        </Button>
      </div>
    </div>
  );
}
