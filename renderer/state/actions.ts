import { type Action, type AgentStatus, isOff } from '../../shared/status.ts';
import { attempt } from './api.ts';
import { useFleet } from './fleet.ts';
import { toast } from './toasts.ts';
import { asksBeforeFirstStart } from './trust.ts';

interface ActionWords {
  label: string;
  hint: string;
  done: string;
  queued?: string;
}

const ACTION_WORDS: Record<Action, ActionWords> = {
  wake: { label: 'Wake', hint: 'Run a tick now', done: 'Woke', queued: 'One more tick is queued for' },
  interrupt: { label: 'Interrupt', hint: 'End the running tick', done: 'Interrupted' },
  clear: {
    label: 'Clear',
    hint: 'Start a new conversation in the same process',
    done: 'Cleared the conversation of',
    queued: 'When this tick ends, a new conversation starts for',
  },
  restart: { label: 'Restart', hint: 'Start a new process in the same conversation', done: 'Restarting' },
  pause: { label: 'Pause', hint: 'Let the running tick finish, and start no more', done: 'Paused' },
  stop: { label: 'Stop', hint: 'End the process and all that it started', done: 'Stopped' },
  resume: { label: 'Resume', hint: 'Carry on in the same conversation', done: 'Resumed' },
};

const START_WORDS: ActionWords = { label: 'Start', hint: 'Let it run its ticks', done: 'Started' };

/** An agent with no conversation has nothing to resume. */
export function wordsFor({ state, sessionId }: AgentStatus, action: Action): ActionWords {
  return action === 'resume' && state === 'stopped' && sessionId === null ? START_WORDS : ACTION_WORDS[action];
}

/** What a person most likely wants of it now. Null while something else on its screen waits for them. */
export function leadingAction({ state, want, workingSince }: AgentStatus): Action | null {
  if (state === 'needs-you' || state === 'held' || state === 'taken-over' || state === 'unreachable') return null;
  if (want !== 'running') return 'resume';
  return workingSince === null ? 'wake' : 'interrupt';
}

/** With Ctrl, or ⌘ on a Mac. Pause and Resume are never offered together. */
export const ACTION_KEYS: Record<Action, string> = {
  wake: 'Shift+W',
  interrupt: '.',
  clear: 'Shift+N',
  restart: 'Shift+R',
  pause: 'Shift+P',
  resume: 'Shift+P',
  stop: 'Shift+X',
};

export function isOffered({ state, workingSince }: AgentStatus, action: Action): boolean {
  if (state === 'unreachable') return false;
  if (action === 'interrupt') return workingSince !== null;
  if (action === 'wake' && state === 'taken-over') return false;
  return !isOff(state) || action === 'resume' || action === 'clear';
}

export async function act(status: AgentStatus, action: Action): Promise<void> {
  const { id, name, workingSince } = status;
  if (action === 'resume' && (await asksBeforeFirstStart(id))) return;
  const { done, queued = done } = wordsFor(status, action);
  await attempt('agents.act', { agentId: id, action }, `${workingSince === null ? done : queued} ${name}`);
}

/** Applies the action to every agent whose user wants `want` of it. */
export async function actOnAll(want: AgentStatus['want'], action: Action): Promise<void> {
  const agents = [...useFleet.getState().agents.values()].filter((agent) => agent.want === want);
  const results = await Promise.all(agents.map(({ id }) => attempt('agents.act', { agentId: id, action })));
  if (results.length > 0 && results.every(({ ok }) => ok)) toast(`${ACTION_WORDS[action].done} all ${want} agents`);
}
