import {
  Check,
  Circle,
  CircleDashed,
  type LucideIcon,
  Minus,
  Moon,
  Pause,
  Square,
  SquareTerminal,
  Triangle,
  Unplug,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { AgentStateName } from '../../../shared/status.ts';
import { Badge } from '../../ui/badge.tsx';
import { type Tone, TONE_MARK } from '../../ui/tone.ts';

/** Each state has a shape of its own, so that colour never stands alone. */
export const STATE_LOOKS: Record<AgentStateName, { label: string; tone: Tone; Icon: LucideIcon; isSolid?: true }> = {
  'needs-you': { label: 'Needs you', tone: 'warn', Icon: Triangle, isSolid: true },
  held: { label: 'Held', tone: 'bad', Icon: Square, isSolid: true },
  working: { label: 'Working', tone: 'good', Icon: Circle, isSolid: true },
  starting: { label: 'Starting', tone: 'accent', Icon: CircleDashed },
  waiting: { label: 'Waiting', tone: 'plain', Icon: Circle },
  parked: { label: 'Parked', tone: 'plain', Icon: Moon },
  paused: { label: 'Paused', tone: 'plain', Icon: Pause },
  done: { label: 'Done', tone: 'good', Icon: Check },
  stopped: { label: 'Stopped', tone: 'plain', Icon: Minus },
  'taken-over': { label: 'Taken over', tone: 'accent', Icon: SquareTerminal },
  unreachable: { label: 'Connection lost', tone: 'warn', Icon: Unplug },
};

export function StateMark({ state }: { state: AgentStateName }): ReactElement {
  const { label, tone, Icon, isSolid } = STATE_LOOKS[state];
  return (
    <Icon
      role="img"
      aria-label={label}
      size={11}
      strokeWidth={2.75}
      fill={isSolid ? 'currentColor' : 'none'}
      className={`shrink-0 ${TONE_MARK[tone]}`}
    />
  );
}

export function StateBadge({ state }: { state: AgentStateName }): ReactElement {
  const { label, tone } = STATE_LOOKS[state];
  return (
    <Badge role="status" aria-label="State" tone={tone}>
      {label}
    </Badge>
  );
}
