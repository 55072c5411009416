import type { ReactElement } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import { formatCount } from '../../../shared/format.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { MAX_NOTES_LENGTH } from '../../../shared/triggers/limits.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { settleDraft, useDraft } from '../../state/drafts.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { Button } from '../../ui/button.tsx';
import { Field } from '../../ui/field.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';

/** The two texts that open each new conversation. */
export function OpeningTexts({ agent: { id, definition } }: { agent: Agent }): ReactElement {
  const { value: notes, problem } = useQuery('notes.get', { agentId: id }, usePushCount('triggers', id));
  const today = useToday();
  return (
    <>
      <header className="mt-1 border-t pt-4">
        <h2 className="font-semibold">What it keeps</h2>
        <p className="text-sm text-muted">Each new conversation begins with these two texts.</p>
      </header>
      {problem && <ProblemNotice problem={problem} />}
      {notes && (
        <SavedText
          agentId={id}
          label="Notes"
          rows={6}
          placeholder="The agent keeps these with save_notes. You can edit them too."
          saved={notes.text}
          maxLength={MAX_NOTES_LENGTH}
          status={notes.savedAt === null ? undefined : `Saved ${formatMoment(notes.savedAt, today)}`}
          onSave={async (text) => (await attempt('notes.set', { agentId: id, text }, 'Saved the notes')).ok}
        />
      )}
      <SavedText
        agentId={id}
        label="Opening prompt"
        rows={3}
        placeholder="Optional, such as: Read CONTRIBUTING.md first."
        saved={definition.openingPrompt ?? ''}
        onSave={(text) =>
          attemptRevision(id, () => ({ openingPrompt: text.trim() === '' ? null : text }), 'Saved the opening prompt')
        }
      />
    </>
  );
}

interface SavedTextProps {
  agentId: number;
  label: string;
  rows: number;
  placeholder: string;
  saved: string;
  maxLength?: number;
  status?: string;
  onSave: (text: string) => Promise<boolean>;
}

interface Draft {
  text: string;
  /** What was saved when the draft began. The agent may write its notes meanwhile. */
  base: string;
}

function SavedText({
  agentId,
  label,
  rows,
  placeholder,
  saved,
  maxLength,
  status,
  onSave,
}: SavedTextProps): ReactElement {
  const [stored, setDraft] = useDraft(agentId, label);
  const { text, base } = stored === null ? { text: saved, base: saved } : (JSON.parse(stored) as Draft);
  const isEdited = text !== saved;
  const size =
    maxLength === undefined ? undefined : `${formatCount(text.length)} of ${formatCount(maxLength)} characters`;
  const isTooLong = text.length > (maxLength ?? Infinity);
  const isOutdated = isEdited && base !== saved;

  async function save(): Promise<void> {
    if (await onSave(text)) settleDraft(agentId, label, stored ?? '');
  }

  return (
    <div className="space-y-2">
      <Field
        label={label}
        hint={[status, size].filter(Boolean).join(' · ')}
        error={isTooLong ? `Too long: ${size ?? ''}.` : undefined}
      >
        {(control) => (
          <textarea
            {...control}
            rows={rows}
            placeholder={placeholder}
            className="control resize-y rounded-lg! px-3! py-2! font-mono text-sm/5 placeholder:font-sans"
            value={text}
            onChange={({ target: { value } }) => {
              setDraft(value === saved ? null : JSON.stringify({ text: value, base: isEdited ? base : saved }));
            }}
          />
        )}
      </Field>
      {isOutdated && (
        <p role="alert" className="text-sm text-warn">
          A newer version was saved since you began. Saving replaces it, and Discard shows it.
        </p>
      )}
      {isEdited && (
        <div className="flex justify-end gap-2">
          <Button
            onClick={() => {
              setDraft(null);
            }}
          >
            Discard
          </Button>
          <Button variant="primary" disabled={isTooLong} onClick={save}>
            Save {label.toLowerCase()}
          </Button>
        </div>
      )}
    </div>
  );
}
