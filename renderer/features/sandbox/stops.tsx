import { Check, Shield } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Opening } from '../../../shared/sandbox/rules.ts';
import { describeStop, type SandboxStop } from '../../../shared/sandbox/walls.ts';
import { revealHidden } from '../../../shared/timeline/describe-call.ts';
import { attempt } from '../../state/api.ts';
import { useFleet, useLedgerChanges } from '../../state/fleet.ts';
import { useQuery } from '../../state/query.ts';
import { useTimeline } from '../../state/timeline.ts';
import { Button } from '../../ui/button.tsx';

const OFFERS: Record<Opening['list'], string> = {
  hosts: 'Allow this host',
  write: 'Allow writing here',
  read: 'Allow reading this',
  outside: 'Run this outside the sandbox',
};

export function StopRow({ stop: { what, remedy } }: { stop: SandboxStop }): ReactElement {
  const agentId = useTimeline((timeline) => timeline.agentId);
  return (
    <div className="flex gap-2 px-3.5 py-2">
      <Shield size={14} className="mt-0.75 shrink-0 text-warn" />
      <div className="min-w-0 space-y-1.5">
        <p className="wrap-anywhere">The sandbox stopped {revealHidden(what)}.</p>
        {remedy && agentId !== null && <Remedy agentId={agentId} opening={remedy} />}
      </div>
    </div>
  );
}

interface RemediesProps {
  agentId: number;
  reason: string;
  className: string;
}

/** For the stops that a reason tells of. A gate or a set-up leaves no events, so its stops have to be asked for. */
export function RemediesFor(props: RemediesProps): ReactElement | null {
  return props.reason.includes('The sandbox stopped') ? <LatestRemedies {...props} /> : null;
}

function LatestRemedies({ agentId, reason, className }: RemediesProps): ReactElement {
  const stops = useQuery('sandbox.view', { agentId }, useLedgerChanges(agentId)).value?.stops ?? [];
  const openings = stops.flatMap((stop) => (stop.remedy && reason.includes(describeStop(stop)) ? [stop.remedy] : []));
  return (
    <div className={`space-y-1.5 empty:hidden ${className}`}>
      {openings.map((opening) => (
        <Remedy key={JSON.stringify(opening)} agentId={agentId} opening={opening} />
      ))}
    </div>
  );
}

/** The values come from a command's output, so they are shown whole. */
function Remedy({ agentId, opening }: { agentId: number; opening: Opening }): ReactElement | null {
  const revision = useFleet(({ agents }) => agents.get(agentId)?.revision);
  const sandbox = useQuery('agents.get', { agentId }, revision).value?.definition.sandbox;
  if (sandbox === undefined || sandbox === false) return null;
  const { list, values } = opening;
  const isOpen = sandbox !== true && values.every((value) => sandbox[list].includes(value));
  const shown = revealHidden(values.join(', '));
  return (
    <div role="group" aria-label={shown} className="flex flex-wrap items-center gap-x-2 gap-y-1">
      {isOpen ? (
        <span className="flex h-6 items-center gap-1 text-sm text-good">
          <Check size={13} /> Now allowed
        </span>
      ) : (
        <Button small onClick={() => attempt('sandbox.open', { agentId, opening }, 'Allowed, from the next tick')}>
          {OFFERS[list]}
        </Button>
      )}
      <code className="min-w-0 text-sm wrap-anywhere text-muted">{shown}</code>
    </div>
  );
}
