import type { Approval } from '../../../../shared/approval.ts';
import { counted, formatUsd } from '../../../../shared/format.ts';
import { describeProblem } from '../../../../shared/problem.ts';
import { shortToolName } from '../../../../shared/short-tool-name.ts';
import { type AgentStatus, isOff, needsUser } from '../../../../shared/status.ts';
import type { Agents } from '../agents.ts';
import { firstOf } from '../wording.ts';
import type { Button, Note } from './note.ts';

export type Steering = 'pause' | 'resume';

export const COMMANDS = [
  { command: 'status', description: 'What each agent is doing' },
  { command: 'waiting', description: 'The requests that you can answer' },
  { command: 'pause', description: 'Pause an agent by its name, or all' },
  { command: 'resume', description: 'Resume a paused or held agent by its name, or all' },
];
export const HELP = COMMANDS.map(({ command, description }) => `/${command}  ${description}`);

const MAX_LISTED = 20;

/** A phone starts no agent that is stopped, since a first start is also a yes to what its folder runs. */
const CAN_BE: Record<Steering, (agent: AgentStatus) => boolean> = {
  pause: ({ state, want }) => !isOff(state) && want === 'running',
  resume: ({ state, want }) => !isOff(state) && (want === 'paused' || state === 'held'),
};

const COMMAND = /^\/(\w+)(?:@\w+)?(?:\s+(.*))?$/s;

/** An answer to a question may begin with a slash too, as a path does. */
export function isCommand(text: string): boolean {
  return COMMANDS.some(({ command }) => command === COMMAND.exec(text.trim())?.[1]);
}

export async function runCommand(text: string, agents: Agents): Promise<Note> {
  const [, command = '', name = ''] = COMMAND.exec(text.trim()) ?? [];
  if (command === 'status') return statusNote(agents.statuses());
  if (command === 'waiting') {
    const approvals = agents.approvals();
    const count = `${counted(approvals.length, 'request')} to answer.`;
    return { parts: [count], buttons: requestButtons(approvals, agents.nameOf) };
  }
  if (command !== 'pause' && command !== 'resume') return { parts: HELP };

  const all = agents.statuses();
  const exact = all.filter((agent) => agent.name === name);
  // A phone's keyboard capitalises as it likes.
  const named = exact.length > 0 ? exact : all.filter((agent) => agent.name.toLowerCase() === name.toLowerCase());
  if (named.length === 1) return steer(command, named, agents);
  const able = all.filter(CAN_BE[command]);
  if (able.length === 0) return { parts: [`There is no agent to ${command}.`] };
  if (name.toLowerCase() === 'all') return steer(command, able, agents);
  const buttons = able.slice(0, MAX_LISTED).map(({ id, name: label }) => [{ label, data: `${command} ${String(id)}` }]);
  return { parts: [`${name === '' ? '' : 'No agent has that name. '}Which one do you want to ${command}?`], buttons };
}

export async function steer(action: Steering, chosen: AgentStatus[], { call }: Pick<Agents, 'call'>): Promise<Note> {
  const lines = [];
  for (const agent of chosen) {
    const acted = CAN_BE[action](agent) ? await call('agents.act', { agentId: agent.id, action }) : null;
    if (acted === null) lines.push(`${agent.name} is ${stateOf(agent)}, so there is nothing to ${action} from here.`);
    else if (acted.ok) lines.push(`${action === 'pause' ? 'Paused' : 'Resumed'} ${agent.name}.`);
    else lines.push(`${agent.name}: ${describeProblem(acted.problem)}`);
  }
  return { parts: lines.length === 0 ? ['That agent no longer exists.'] : firstOf(lines, MAX_LISTED) };
}

/** Each sends its request as a message of its own. Those that still wait come first. */
export function requestButtons(approvals: Approval[], nameOf: Agents['nameOf']): Button[][] {
  return approvals
    .toSorted((a, b) => Number(a.expired ?? false) - Number(b.expired ?? false))
    .slice(0, MAX_LISTED)
    .map(({ id, agentId, tool, questions }) => [
      { label: `${nameOf(agentId)}: ${questions ? 'a question' : shortToolName(tool)}`, data: `show ${id}` },
    ]);
}

function statusNote(agents: AgentStatus[]): Note {
  const lines = agents
    .toSorted((a, b) => Number(needsUser(b)) - Number(needsUser(a)))
    .map((agent) => `${agent.name}: ${stateOf(agent)}, ${formatUsd(agent.spentTodayUsd)} today`);
  return { parts: lines.length === 0 ? ['There are no agents.'] : firstOf(lines, MAX_LISTED) };
}

function stateOf({ state, holds: [hold] }: AgentStatus): string {
  return state === 'held' && hold ? `held (${hold.code})` : state.replace('-', ' ');
}
