import { Search, SearchX } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useRef } from 'react';
import { MAX_SEARCH_LENGTH } from '../../../shared/api/search.ts';
import { counted } from '../../../shared/format.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { withFirstHit } from '../../state/first-hit.ts';
import { search, searchOn, stopSearch, useSearch } from '../../state/search.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { AgentFilter } from '../status/agent-filter.tsx';
import { HitRow, openHit } from './hit-row.tsx';

const ARROW_STEPS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

export function SearchScreen(): ReactElement {
  const { text, agentId, hits, problem } = useSearch();
  const box = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    box.current?.select();
    return stopSearch;
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    // These keys also pick among an input method's candidates.
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') stopSearch();
    if (event.key === 'Enter' && event.target === box.current) withFirstHit(openHit);
    const step = ARROW_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const stops = [box.current, ...(list.current?.querySelectorAll('button') ?? [])];
    stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
  }

  return (
    <Page title="Search">
      <div role="search" className="sticky top-0 z-1 -mb-2 flex gap-2 bg-page pt-px pb-2">
        <div className="relative flex-1">
          <Search size={15} className="pointer-events-none absolute top-2.5 left-3 text-muted" />
          <input
            ref={box}
            aria-label="Search the history"
            placeholder='Words, a path, or "an exact phrase"'
            className="h-9 control pl-9"
            spellCheck={false}
            maxLength={MAX_SEARCH_LENGTH}
            value={text}
            onChange={(event) => search({ text: event.target.value })}
            onKeyDown={onKeyDown}
          />
        </div>
        <AgentFilter className="h-9" value={agentId} onChange={(id) => search({ agentId: id })} />
      </div>
      {problem && <ProblemNotice problem={problem} />}
      {hits.length > 0 && (
        <ul ref={list} aria-label="Results" className="shrink-0 divide-y overflow-hidden card">
          {hits.map((hit) => (
            <HitRow key={`${String(hit.entryId)} ${String(hit.seq)}`} hit={hit} sought={text} onKeyDown={onKeyDown} />
          ))}
        </ul>
      )}
      {!problem && <Progress />}
    </Page>
  );
}

function Progress(): ReactElement {
  const { text, agentId, hits, next, reachedAt, isRunning } = useSearch();
  const today = useToday();
  if (text.trim() === '') {
    return (
      <EmptyState icon={Search} title="Search every agent’s history">
        Replies, commands, output, edits and notes. Words can be in any order, and quotes find an exact phrase. Enter
        opens the first result.
      </EmptyState>
    );
  }
  if (next === null && hits.length === 0) {
    return (
      <EmptyState icon={SearchX} title="Nothing found">
        No reply, command or note has all of these words. Try fewer{agentId !== undefined && ', or every agent'}.
      </EmptyState>
    );
  }
  const reach = reachedAt === null ? '' : `, back to ${formatMoment(reachedAt, today)}`;
  return (
    <div className="flex h-8 shrink-0 items-center justify-center gap-3 text-muted tabular-nums">
      <p role="status">
        {isRunning ? `Searching${reach}…` : `${counted(hits.length, 'result')}${next === null ? ' in all' : reach}`}
      </p>
      {next !== null && (
        <Button onClick={() => (isRunning ? stopSearch() : void searchOn())}>
          {isRunning ? 'Stop' : 'Search further back'}
        </Button>
      )}
    </div>
  );
}
