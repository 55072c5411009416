import type { ReactElement } from 'react';
import { type CheckEvent, describeCheckEvent } from '../../../shared/checks.ts';
import { formatDuration } from '../../../shared/duration.ts';
import type { RowOf } from '../../../shared/timeline/rows.ts';
import { Output } from '../../ui/output.tsx';
import { type Tone, TONE_TEXT } from '../../ui/tone.ts';
import { Chevron, RowToggle } from '../timeline/row-toggle.tsx';
import { CHECK_TONES } from './check-badge.tsx';
import { CheckFailure } from './check-failure.tsx';

const PREVIEW_LINES = 4;
const LIVE_LINES = 12;
const LIVE_CHARACTERS = 2000;

export function CheckRow(props: { row: RowOf<'event'>; event: CheckEvent; folder: string }): ReactElement {
  const { row, event, folder } = props;
  const { role, result, command, ending, output, durationMs } = event;
  return (
    <div>
      <RowToggle row={row}>
        <Chevron isOpen={row.isOpen} />
        <span className={`truncate font-medium ${TONE_TEXT[toneOf(event)]}`}>{describeCheckEvent(event)}</span>
        <code className="min-w-0 flex-1 truncate text-sm text-muted">{command}</code>
        <span className="text-sm text-muted tabular-nums">{formatDuration(durationMs)}</span>
      </RowToggle>
      {!row.isOpen && role === 'check' && result === 'failed' && output.trim() !== '' && (
        <div className="pr-3.5 pb-2 pl-9 text-muted">
          <CheckFailure output={output} folder={folder} lines={PREVIEW_LINES} />
        </div>
      )}
      {row.isOpen && (
        <div className="pr-3.5 pb-2 pl-9">
          {output !== '' && <Output text={output} firstLines={40} />}
          <p className="text-sm wrap-anywhere text-muted">It {ending}.</p>
        </div>
      )}
    </div>
  );
}

/** The end of what a running check has printed. */
export function LiveOutput({ text }: { text: string }): ReactElement {
  return (
    <div role="log" aria-label="Output of the check" className="py-2 pr-3.5 pl-9">
      <p className="animate-pulse font-medium text-muted">Checking</p>
      <Output text={text.slice(-LIVE_CHARACTERS).trimEnd().split('\n').slice(-LIVE_LINES).join('\n')} />
    </div>
  );
}

/** A goal that is not reached yet is the usual state of things. */
function toneOf({ role, result, changedTests }: CheckEvent): Tone {
  if (changedTests.length > 0) return 'warn';
  return result === 'failed' && role !== 'check' ? 'plain' : CHECK_TONES[result];
}
