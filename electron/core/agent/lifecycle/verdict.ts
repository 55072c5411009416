import { counted } from '../../../../shared/format.ts';
import type { Verdict } from '../../../../shared/ledger.ts';
import { NOTIFIED } from '../../../../shared/news.ts';
import type { TurnEnd } from './inputs.ts';

export const INTERRUPTED_BY_PERSON = interrupted('interrupt', 'Interrupted by you');
export const RESTARTED_BY_PERSON = interrupted('restart', 'Interrupted by a restart');
export const STOPPED_BY_PERSON = interrupted('stop', 'Interrupted when the agent was stopped');
export const APP_CLOSED = interrupted('app-closed', 'Interrupted when Tickwork closed');
export const APP_DIED = interrupted('app-died', 'Cut short when Tickwork was killed or the computer went down');

/** `stop` is why Tickwork interrupted the turn, if it did. */
export function judgeTurn({ fault, did }: Pick<TurnEnd, 'fault' | 'did'>, stop: Verdict | null): Verdict {
  // A turn that finished before the interrupt reached it was not cut short, but one reply too many stays too many.
  const isFinal = stop?.reasonCode === 'turns-per-tick' || stop?.reasonCode === 'stuck';
  if (stop !== null && (fault?.code === 'aborted' || isFinal)) return stop;
  if (fault?.code === 'aborted') return interrupted('aborted', fault.message);
  if (fault !== null) return failed(fault.code, fault.message);
  if (did.blocked !== null) {
    const { tool, byPerson } = did.blocked;
    return byPerson
      ? { outcome: 'blocked', reasonCode: 'denied', reason: `You denied ${tool}` }
      : { outcome: 'blocked', reasonCode: 'not-allowed', reason: `${tool} was not allowed` };
  }
  if (did.work === 'did-work') return { outcome: 'worked', reasonCode: 'did-work', reason: 'Left the did-work file' };
  if (did.work !== null) return { outcome: 'worked', reasonCode: 'ran-tool', reason: `Ran ${did.work}` };
  if (did.setback !== undefined) return stop ?? failed('nothing-done', did.setback);
  if (did.hasNotified) return { outcome: 'idle', reasonCode: NOTIFIED, reason: 'Sent you a message' };
  return did.calls === 0
    ? { outcome: 'idle', reasonCode: 'no-calls', reason: 'Called no tool' }
    : { outcome: 'idle', reasonCode: 'only-looked', reason: `Only looked, in ${counted(did.calls, 'call')}` };
}

export function interrupted(reasonCode: string, reason: string): Verdict {
  return { outcome: 'interrupted', reasonCode, reason };
}

export function failed(reasonCode: string, reason: string): Verdict {
  return { outcome: 'failed', reasonCode, reason };
}
