import { type ReactElement, useRef } from 'react';
import type { AgentStatus } from '../../../shared/status.ts';
import { attempt } from '../../state/api.ts';
import { settleDraft, useDraft } from '../../state/drafts.ts';
import { useIntent } from '../../state/intents.ts';
import { Button } from '../../ui/button.tsx';
import { Badge } from '../../ui/badge.tsx';
import { formatKeys } from '../commands/keys.ts';

export function MessageBox({ status }: { status: AgentStatus }): ReactElement {
  const [draft, setDraft] = useDraft(status.id, 'message');
  const isSending = useRef(false);
  const box = useRef<HTMLTextAreaElement>(null);
  useIntent('write-message', () => box.current?.focus());
  const text = draft ?? '';
  const isEmpty = text.trim() === '';
  const isWorking = status.workingSince !== null;

  async function send(instead: boolean): Promise<void> {
    if (isEmpty || isSending.current) return;
    isSending.current = true;
    const done = isWorking && !instead ? 'Your message will follow this tick' : undefined;
    const sent = await attempt('agents.say', { agentId: status.id, text, instead }, done);
    isSending.current = false;
    if (sent.ok) settleDraft(status.id, 'message', text);
  }

  return (
    <div className="mx-auto w-full max-w-302.5 px-6 pt-2 pb-4">
      {status.queued.length > 0 && <p className="pb-1.5 text-sm text-muted">Up next: {status.queued.join(', ')}</p>}
      <div className="flex items-center gap-2 card pr-2 focus-within:border-accent">
        <textarea
          ref={box}
          aria-label="Message"
          rows={1}
          className="field-sizing-content max-h-40 min-w-0 flex-1 resize-none px-3.5 py-2 outline-none placeholder:truncate"
          placeholder={`Say something to ${status.name}.${isWorking ? ' It is sent after this tick.' : ''}`}
          value={text}
          onChange={(event) => {
            setDraft(event.target.value || null);
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            void send(event.ctrlKey || event.metaKey);
          }}
        />
        {isWorking && !isEmpty && (
          <Button small title={formatKeys('Enter')} onClick={() => send(true)}>
            Interrupt and send
          </Button>
        )}
        {isEmpty ? (
          <Badge>Enter</Badge>
        ) : (
          <Button small variant="primary" onClick={() => send(false)}>
            Send
          </Button>
        )}
      </div>
    </div>
  );
}
