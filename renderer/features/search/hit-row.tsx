import { type KeyboardEventHandler, type ReactElement, type ReactNode } from 'react';
import type { SearchHit } from '../../../shared/api/search.ts';
import { formatCount } from '../../../shared/format.ts';
import { searchTerms } from '../../../shared/search-terms.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { openEntry } from '../../state/navigation.ts';
import { Badge } from '../../ui/badge.tsx';

const MARK = 'rounded-xs bg-accent/20 font-medium text-ink';

interface HitRowProps {
  hit: SearchHit;
  sought: string;
  onKeyDown: KeyboardEventHandler;
}

export function HitRow({ hit, sought, onKeyDown }: HitRowProps): ReactElement | null {
  const { agentId, number, at, label, isCode, snippet } = hit;
  const name = useFleet((fleet) => fleet.agents.get(agentId)?.name);
  const today = useToday();
  if (name === undefined) return null;
  return (
    <li>
      <button
        className="block w-full scroll-mt-14 space-y-0.5 px-3.5 py-2.5 text-left -outline-offset-2 hover:bg-hover/60"
        onClick={() => openHit(hit)}
        onKeyDown={onKeyDown}
      >
        <span className="flex items-center gap-2">
          <span className="truncate font-semibold">{name}</span>
          {number !== null && <span className="whitespace-nowrap text-muted">Tick {formatCount(number)}</span>}
          <Badge>{label}</Badge>
          <span className="ml-auto text-sm whitespace-nowrap text-muted tabular-nums">{formatMoment(at, today)}</span>
        </span>
        <span className={`line-clamp-2 wrap-anywhere text-muted ${isCode ? 'font-mono text-sm/5' : ''}`}>
          {marked(snippet.before.startsWith(`${label} `) ? snippet.before.slice(label.length) : snippet.before, sought)}
          <mark className={MARK}>{snippet.match}</mark>
          {marked(snippet.after, sought)}
        </span>
      </button>
    </li>
  );
}

export function openHit({ agentId, entryId, seq }: SearchHit): void {
  openEntry(agentId, entryId, seq ?? undefined);
}

function marked(text: string, sought: string): ReactNode {
  const terms = searchTerms(sought).map((term) => term.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`));
  if (terms.length === 0) return text;
  return text.split(new RegExp(`(${terms.join('|')})`, 'i')).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <mark key={index} className={MARK}>
        {piece}
      </mark>
    ),
  );
}
