import { counted, formatCount } from '../../shared/format.ts';
import { type AgentStatus, needsUser } from '../../shared/status.ts';

export interface FleetSummary {
  /** The name of the tray's icon. */
  look: 'needs-you' | 'working' | 'waiting' | 'off';
  text: string;
  needingUser: number;
}

/** The fleet in one line, with what matters most first. */
export function summariseFleet(
  agents: Pick<AgentStatus, 'state' | 'review' | 'unchecked' | 'unanswered' | 'unread'>[],
  unseenMachines = 0,
): FleetSummary {
  const count = (...states: AgentStatus['state'][]): number =>
    agents.filter((agent) => !needsUser(agent) && states.includes(agent.state)).length;
  const needingUser = agents.filter(needsUser).length;
  const groups = [
    { look: 'needs-you', size: needingUser, words: needingUser === 1 ? 'needs you' : 'need you' },
    { look: 'off', size: count('unreachable'), words: 'out of reach' },
    { look: 'off', size: unseenMachines, words: `${unseenMachines === 1 ? 'machine' : 'machines'} out of reach` },
    { look: 'working', size: count('working'), words: 'working' },
    { look: 'waiting', size: count('waiting', 'parked', 'starting'), words: 'waiting' },
    { look: 'off', size: count('taken-over'), words: 'taken over' },
    { look: 'off', size: count('paused'), words: 'paused' },
    { look: 'off', size: count('done'), words: 'done' },
  ] as const;
  const present = groups.filter(({ size }) => size > 0);
  const text = present.map(({ size, words }) => `${formatCount(size)} ${words}`).join(', ');
  const idle = agents.length === 0 ? 'No agents yet' : `${counted(agents.length, 'agent')} stopped`;
  return { look: present[0]?.look ?? 'off', text: text || idle, needingUser };
}
