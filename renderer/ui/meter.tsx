import type { ReactElement } from 'react';

/** From here on, the bar warns that the limit is near. */
const NEARLY_FULL = 0.8;

interface MeterProps {
  label: string;
  text: string;
  /** From 0 to 1. Null, for a figure with no limit, draws no bar. */
  share: number | null;
  title?: string;
}

export function Meter({ label, text, share, title }: MeterProps): ReactElement {
  return (
    <div title={title}>
      <div className="flex justify-between gap-2">
        <span className="truncate text-muted">{label}</span>
        <span className="whitespace-nowrap tabular-nums">{text}</span>
      </div>
      {share !== null && (
        <div
          role="meter"
          aria-label={label}
          aria-valuetext={text}
          aria-valuenow={Math.round(Math.min(share, 1) * 100)}
          className="mt-0.5 h-1 overflow-hidden rounded-full bg-track"
        >
          <div
            className={`h-full rounded-full ${share >= 1 ? 'bg-bad-mark' : share >= NEARLY_FULL ? 'bg-warn-mark' : 'bg-accent'}`}
            style={{ width: `${String(Math.min(share, 1) * 100)}%` }}
          />
        </div>
      )}
    </div>
  );
}
