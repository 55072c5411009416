import { Ban, Check, Cpu, Flag, FoldVertical, Hourglass, Info, type LucideIcon, RefreshCw } from 'lucide-react';
import { type ReactElement, type ReactNode, useSyncExternalStore } from 'react';
import { formatDuration } from '../../../shared/duration.ts';
import { counted, formatCount, oneLine } from '../../../shared/format.ts';
import { describeUnknown } from '../../../shared/timeline/describe-unknown.ts';
import { describeWake } from '../../../shared/timeline/describe-wake.ts';
import type { RowOf } from '../../../shared/timeline/rows.ts';
import { useTimeline } from '../../state/timeline.ts';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { Output } from '../../ui/output.tsx';
import { type Tone, TONE_TEXT } from '../../ui/tone.ts';
import { CheckRow, LiveOutput } from '../checks/check-row.tsx';
import { Attachments } from './call-detail.tsx';
import { REFUSALS } from './call-row.tsx';
import { Chevron, RowToggle } from './row-toggle.tsx';

const GIST_LENGTH = 160;

export function EventRow({ row, folder }: { row: RowOf<'event'>; folder: string }): ReactElement {
  const { event } = row;
  switch (event.type) {
    case 'text':
      return <Reply text={event.text} />;
    case 'message':
      if (event.from === 'trigger')
        return <Folded row={row} name="Woken by" gist={describeWake(event.text)} text={event.text} />;
      return <p className="bg-accent/8 px-3.5 py-2 wrap-anywhere whitespace-pre-wrap">{event.text}</p>;
    case 'thinking':
      return <Folded row={row} name="Thinking" text={event.text} isProse />;
    case 'stderr':
      return <Folded row={row} name="stderr" text={event.text} />;
    case 'unknown':
      return <Folded row={row} name="Claude Code" gist={describeUnknown(event)} text={event.raw} />;
    case 'tool-result':
      return (
        <>
          <Folded
            row={row}
            name={event.isError ? 'Error of an earlier call' : 'Result of an earlier call'}
            text={event.text}
          />
          <Attachments result={event} />
        </>
      );
    case 'approved':
      return remark(Check, `You allowed ${event.tool}`);
    case 'denied':
      return remark(Ban, `${REFUSALS[event.by]}: ${event.tool}. ${event.reason}`, 'warn');
    case 'task':
      return remark(Hourglass, `Background task ${event.status}: ${event.text}`);
    case 'retry': {
      const cause = event.httpStatus === null ? event.error : `${event.error} (${String(event.httpStatus)})`;
      const attempt = `${String(event.attempt)} of ${String(event.maxAttempts)}`;
      return remark(RefreshCw, `Retry ${attempt} in ${formatDuration(event.delayMs)}: ${cause}`, 'warn');
    }
    case 'compaction': {
      const after = event.tokensAfter === null ? '' : ` to ${formatCount(event.tokensAfter)}`;
      return remark(FoldVertical, `Conversation compacted from ${formatCount(event.tokensBefore)} tokens${after}`);
    }
    case 'init':
      return remark(Cpu, `${event.model} · Claude Code ${event.version} · ${counted(event.tools.length, 'tool')}`);
    case 'result':
      return remark(
        Flag,
        `Claude Code ended the turn: ${event.exitReason}. ${event.error ?? ''}`,
        event.isError ? 'bad' : 'plain',
      );
    case 'check':
      return <CheckRow row={row} event={event} folder={folder} />;
    case 'notice':
      return remark(Info, event.text, 'warn');
  }
}

/** The only row that subscribes to the deltas, so that they render nothing else. */
export function LiveRow(): ReactElement {
  const kind = useTimeline(({ live }) => live?.kind);
  const text = useSyncExternalStore(onceAFrame, () => useTimeline.getState().live?.text ?? '');
  if (kind === 'output') return <LiveOutput text={text} />;
  if (kind !== 'thinking') return <Reply text={text} isGrowing />;
  return (
    <p className="flex h-9 items-center gap-2 px-3.5 whitespace-nowrap text-muted">
      <Chevron isOpen={false} />
      <span className="animate-pulse font-medium">Thinking</span>
      <span className="truncate">{text.slice(-GIST_LENGTH / 2)}</span>
    </p>
  );
}

/**
 * Tells of a delta at once, and of those that follow it once a frame. A deferred render would start over at each, and
 * on a busy machine show nothing for seconds.
 */
function onceAFrame(listener: () => void): () => void {
  let frame = 0;
  let isBehind = false;
  function tell(): void {
    isBehind = false;
    frame = requestAnimationFrame(() => {
      frame = 0;
      if (isBehind) tell();
    });
    listener();
  }
  const stop = useTimeline.subscribe(({ live }, before) => {
    if (live === before.live) return;
    if (frame === 0) tell();
    else isBehind = true;
  });
  return () => {
    stop();
    cancelAnimationFrame(frame);
  };
}

function Reply({ text, isGrowing }: { text: string; isGrowing?: boolean }): ReactElement {
  return (
    <div className="group/reply relative min-h-9 py-2 pr-10 pl-3.5">
      <Markdown text={text} isGrowing={isGrowing} />
      <div className="absolute top-1.5 right-2.5 opacity-0 group-hover/reply:opacity-100 focus-within:opacity-100">
        <CopyButton label="Copy the reply" text={() => text} />
      </div>
    </div>
  );
}

function Folded(props: {
  row: RowOf<'event'>;
  name: string;
  text: string;
  gist?: string;
  isProse?: boolean;
}): ReactElement {
  const { row, name, text, gist = text, isProse = false } = props;
  return (
    <div className="text-muted">
      <RowToggle row={row}>
        <Chevron isOpen={row.isOpen} />
        <span className="font-medium">{name}</span>
        {!row.isOpen && <span className="truncate">{oneLine(gist, GIST_LENGTH)}</span>}
      </RowToggle>
      {row.isOpen && (
        <div className="pr-3.5 pb-2 pl-9">{isProse ? <Markdown text={text} /> : <Output text={text} />}</div>
      )}
    </div>
  );
}

function remark(Icon: LucideIcon, text: ReactNode, tone: Tone = 'plain'): ReactElement {
  return (
    <p className="flex gap-2 px-3.5 py-2 wrap-anywhere text-muted">
      <Icon size={14} className={`mt-0.75 shrink-0 ${TONE_TEXT[tone]}`} />
      {text}
    </p>
  );
}
