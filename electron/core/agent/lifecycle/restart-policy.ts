import { formatDuration, MINUTE_MS, SECOND_MS } from '../../../../shared/duration.ts';
import { oneLine } from '../../../../shared/format.ts';
import { type Draft, note } from './draft.ts';
import { hold } from './holds.ts';

const MAX_DEATHS = 5;
const DEATH_WINDOW_MS = 5 * MINUTE_MS;
/** The first death is answered at once. This is the wait after the second, and it doubles. */
const FIRST_BACK_OFF_MS = 500;
/** A cause may pass while nobody watches, and one more start costs nothing. */
const RETRY_AFTER_HOLD_MS = 15 * MINUTE_MS;
const STDERR_SHOWN = 400;

export function recordDeath(draft: Draft, how: string, stderr: string): void {
  const { state, world } = draft;
  state.deaths = [...state.deaths, world.now].slice(-MAX_DEATHS);
  const count = state.deaths.length;
  // The mark is how a secret that the cut goes through is found.
  const end = stderr.length > STDERR_SHOWN ? `…${stderr.slice(1 - STDERR_SHOWN)}` : stderr;
  const lastWords = oneLine(end, STDERR_SHOWN);
  if (count === MAX_DEATHS) {
    const span = formatDuration(world.now - (state.deaths[0] ?? world.now));
    const said = lastWords === '' ? 'It wrote nothing to stderr.' : `Its last stderr: ${lastWords}`;
    const cause = `The claude process died ${String(count)} times in ${span} (${how}). ${said}`;
    const remedy = 'Look at the Raw log tab or run `tickwork doctor`, then Resume.';
    hold(draft, { code: 'crash-loop', cause, remedy, until: null, retryAt: world.now + RETRY_AFTER_HOLD_MS }, 'none');
    return;
  }
  if (state.ownHold?.child === 'retry') state.ownHold = null;
  const waitMs = count === 1 ? 0 : withJitter(FIRST_BACK_OFF_MS * 2 ** (count - 2), world.random);
  state.spawnAfter = world.now + waitMs;
  const next = state.conversation.sessionId === null ? 'starting again' : 'resuming the same conversation';
  const when = waitMs === 0 ? '' : ` in ${formatDuration(waitMs)}`;
  note(draft, 'died', `Process died (${how}) · ${next}${when}${lastWords === '' ? '' : ` · ${lastWords}`}`);
}

/** Deaths leave the window only when a tick ends whole, so a child that dies in every tick is caught at any interval. */
export function forgiveOldDeaths({ state, world }: Draft): void {
  if (state.deaths.length > 0) state.deaths = state.deaths.filter((at) => at > world.now - DEATH_WINDOW_MS);
}

/** How long to wait before looking again at a cause that has lasted this long. */
export function recheckDelayMs(heldForMs: number): number {
  return Math.min(Math.max(heldForMs / 4, SECOND_MS), 30 * SECOND_MS);
}

export function withJitter(ms: number, random: number): number {
  return Math.round(ms * (0.75 + random / 2));
}
