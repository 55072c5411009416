import { type LucideIcon, ShieldHalf, ShieldOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Confinement, CONFINEMENT_MARKS } from '../../../shared/sandbox/walls.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { Badge } from '../../ui/badge.tsx';
import { TONE_MARK } from '../../ui/tone.ts';

const LOOKS: Record<Confinement, { label: string; hint: string; Icon: LucideIcon } | null> = {
  full: null,
  partial: { label: CONFINEMENT_MARKS.partial, hint: 'Some of its commands run outside the sandbox', Icon: ShieldHalf },
  off: {
    label: CONFINEMENT_MARKS.off,
    hint: 'Its sandbox is off, so a command can do whatever you can',
    Icon: ShieldOff,
  },
  missing: { label: CONFINEMENT_MARKS.missing, hint: 'This machine has no sandbox for its commands', Icon: ShieldOff },
};

interface MarkProps {
  status: Pick<AgentStatus, 'sandbox'>;
}

/** Beside the name of an agent that has commands which no sandbox holds. */
export function SandboxMark({ status: { sandbox } }: MarkProps): ReactElement | null {
  const look = LOOKS[sandbox];
  return (
    look && (
      <span role="img" aria-label={look.label} title={look.hint} className={`shrink-0 ${TONE_MARK.warn}`}>
        <look.Icon size={13} />
      </span>
    )
  );
}

/** The mark in words, where there is room. */
export function SandboxBadge({ status: { sandbox } }: MarkProps): ReactElement | null {
  const look = LOOKS[sandbox];
  return (
    look && (
      <Badge tone="warn" title={look.hint}>
        {look.label}
      </Badge>
    )
  );
}
