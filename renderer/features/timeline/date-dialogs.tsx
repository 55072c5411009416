import { type ReactElement, useState } from 'react';
import type { TimelineExport } from '../../../shared/api/browse.ts';
import { MINUTE_MS } from '../../../shared/duration.ts';
import { formatClock } from '../../../shared/format.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { saveTimeline } from '../../state/timeline-export.ts';
import { showEntry, showLatest } from '../../state/timeline-feed.ts';
import { toast } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field, SelectField } from '../../ui/field.tsx';

const FORMATS = [
  { value: 'markdown', label: 'Markdown, to read or share' },
  { value: 'jsonl', label: 'JSON Lines, with every event' },
] as const;

interface DialogProps {
  agentId: number;
  onClose: () => void;
}

export function DateDialog({ agentId, onClose }: DialogProps): ReactElement {
  const [moment, setMoment] = useState(inputValue(useToday()));

  async function jump(): Promise<void> {
    if (moment === '') return;
    const found = await attempt('timeline.locate', { agentId, at: Date.parse(moment) });
    if (!found.ok) return;
    onClose();
    if (found.value === null) toast('Nothing has happened since then. This is the latest.');
    await (found.value === null ? showLatest() : showEntry(found.value));
  }

  return (
    <Dialog
      title="Jump to a date"
      description="The timeline opens at the first tick from then on."
      onClose={onClose}
      footer={
        <Button variant="primary" disabled={moment === ''} onClick={jump}>
          Jump
        </Button>
      }
    >
      <MomentField label="Date and time" value={moment} onChange={setMoment} onEnter={jump} />
    </Dialog>
  );
}

export function ExportDialog({ agentId, onClose }: DialogProps): ReactElement {
  const today = useToday();
  const [from, setFrom] = useState(inputValue(today));
  const [to, setTo] = useState(inputValue(new Date(today).setHours(23, 59)));
  const [format, setFormat] = useState<TimelineExport['format']>('markdown');
  // The last minute counts whole.
  const span = { from: Date.parse(from), to: Date.parse(to) + MINUTE_MS };
  const isValid = span.from < span.to;

  async function save(): Promise<void> {
    if (isValid && (await saveTimeline({ agentId, span, format }, from.slice(0, 10)))) onClose();
  }

  return (
    <Dialog
      title="Export the timeline"
      description="All that began in this time, whatever the filter. For one tick, use the menu on its card."
      onClose={onClose}
      footer={
        <Button variant="primary" disabled={!isValid} onClick={save}>
          Export…
        </Button>
      }
    >
      <div className="space-y-3">
        <div className="grid grid-cols-2 gap-3">
          <MomentField label="From" value={from} onChange={setFrom} onEnter={save} />
          <MomentField
            label="To"
            value={to}
            error={span.from >= span.to ? 'Choose a time after the start.' : undefined}
            onChange={setTo}
            onEnter={save}
          />
        </div>
        <SelectField label="Format" value={format} options={FORMATS} onChange={setFormat} />
      </div>
    </Dialog>
  );
}

interface MomentFieldProps {
  label: string;
  value: string;
  error?: string;
  onChange: (value: string) => void;
  onEnter: () => unknown;
}

function MomentField({ label, value, error, onChange, onEnter }: MomentFieldProps): ReactElement {
  return (
    <Field label={label} error={value === '' ? 'Fill in the date and the time.' : error}>
      {(control) => (
        <input
          type="datetime-local"
          className="control scheme-light-dark"
          value={value}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && onEnter()}
          {...control}
        />
      )}
    </Field>
  );
}

/** Local `2026-03-02T09:41`. */
function inputValue(ms: number): string {
  return `${new Date(ms).toLocaleDateString('sv')}T${formatClock(ms)}`;
}
