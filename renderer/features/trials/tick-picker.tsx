import { Pin, PinOff } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { MAX_TRIAL_TICKS, TRIAL_GAPS, type TrialTick } from '../../../shared/api/trials.ts';
import { withoutMarks } from '../../../shared/timeline/cut-text.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { Badge } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/button.tsx';
import { CheckResultBadge } from '../checks/check-badge.tsx';
import { OUTCOME_LOOKS } from '../status/outcome-looks.ts';
import { Chevron } from '../timeline/row-toggle.tsx';

interface TickPickerProps {
  agentId: number;
  candidates: TrialTick[];
  /** Their ids. */
  picked: number[];
  onPick: (picked: number[]) => void;
}

export function TickPicker({ agentId, candidates, picked, onPick }: TickPickerProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const today = useToday();
  const chosen = candidates.filter(({ entry }) => picked.includes(entry.id)).toReversed();
  const numbers = chosen.map(({ entry, isPinned }) => `${String(entry.number)}${isPinned ? ' (pinned)' : ''}`);
  return (
    <div>
      <button
        aria-expanded={isOpen}
        className="flex h-9 w-full items-center gap-2 px-3.5 text-left -outline-offset-2 hover:bg-hover/40"
        onClick={() => setOpen(!isOpen)}
      >
        <Chevron isOpen={isOpen} />
        <span className="shrink-0 font-semibold">Try it on</span>
        <span className="truncate text-muted">{`${numbers.length === 1 ? 'tick' : 'ticks'} ${numbers.join(', ') || 'of your choice'}`}</span>
      </button>
      {isOpen && (
        <ul aria-label="Past ticks" className="max-h-56 overflow-y-auto border-t py-1">
          {candidates.map(({ entry, isPinned }) => {
            const { label, tone } = OUTCOME_LOOKS[entry.outcome ?? 'running'];
            const isPicked = picked.includes(entry.id);
            return (
              <li key={entry.id} className="flex items-center gap-2 pr-2 pl-3.5 hover:bg-hover/40">
                <label className="flex h-8 min-w-0 flex-1 items-center gap-2 whitespace-nowrap">
                  <input
                    type="checkbox"
                    className="size-3.5 shrink-0 accent-accent"
                    checked={isPicked}
                    disabled={!isPicked && picked.length >= MAX_TRIAL_TICKS}
                    onChange={() => onPick(isPicked ? picked.filter((id) => id !== entry.id) : [...picked, entry.id])}
                  />
                  <span className="font-medium">{turnName(entry)}</span>
                  <time className="text-muted tabular-nums">{formatMoment(entry.startedAt, today)}</time>
                  <Badge tone={tone}>{label}</Badge>
                  <CheckResultBadge check={entry.check} />
                  <span className="truncate text-muted">{withoutMarks(entry.summary ?? '')}</span>
                </label>
                {isPinned && <Badge tone="accent">Pinned</Badge>}
                <IconButton
                  small
                  icon={isPinned ? PinOff : Pin}
                  label={`${isPinned ? 'Unpin' : 'Pin'} ${turnName(entry).toLowerCase()}`}
                  onClick={() => attempt('pins.set', { agentId, tickId: entry.id, isPinned: !isPinned })}
                />
              </li>
            );
          })}
        </ul>
      )}
      {chosen.map(({ entry, gaps }) => (
        <p key={entry.id} className="px-3.5 pb-2 text-sm text-warn empty:hidden">
          {gaps.length > 0 && `${turnName(entry)}: ${gaps.map((gap) => TRIAL_GAPS[gap]).join('; ')}.`}
        </p>
      ))}
    </div>
  );
}
