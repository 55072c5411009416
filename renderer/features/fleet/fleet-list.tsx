import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { Overview } from '../../../shared/api/overview.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { FleetRow } from './fleet-row.tsx';

/** More than a screen holds. Each row fetches its ticks, and several machines can have hundreds of agents. */
const ROWS_AT_A_TIME = 24;

/** It grows as its end is scrolled near. */
export function FleetList(props: { agents: AgentStatus[]; overview: Overview | undefined }): ReactElement {
  const { agents, overview } = props;
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const end = useRef<HTMLSpanElement>(null);
  const hasMore = agents.length > shown;
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) setShown(shown + ROWS_AT_A_TIME);
    });
    if (hasMore && end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, [shown, hasMore]);

  return (
    <ul className="divide-y card">
      {agents.slice(0, shown).map((status) => (
        <FleetRow
          key={status.id}
          status={status}
          lastWork={overview && (overview.lastWork.find(({ agentId }) => agentId === status.id) ?? null)}
        />
      ))}
      {hasMore && (
        <li className="relative px-3.5 py-2.5 text-muted">
          {/* It reaches up, so that the next rows are there before the scroll or the Tab key is. */}
          <span ref={end} className="pointer-events-none absolute bottom-0 h-96 w-px" />
          {agents.length - shown} more
        </li>
      )}
    </ul>
  );
}
