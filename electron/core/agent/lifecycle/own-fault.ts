import { MINUTE_MS } from '../../../../shared/duration.ts';
import { endChild } from './child.ts';
import type { Draft } from './draft.ts';
import { hold } from './holds.ts';
import { cancelPreparing } from './schedule.ts';
import { failed } from './verdict.ts';
import { stopTurn } from './watchdog.ts';

const RETRY_MS = MINUTE_MS;

/** The answer to a failed effect may never come. Ending the child settles all that was waiting for one. */
export function ownFault(draft: Draft, message: string): void {
  const cause = `Tickwork hit a fault of its own: ${message}.`;
  const remedy = 'It tries again in a minute. The details are in tickwork.log in the data folder.';
  hold(draft, { code: 'internal', cause, remedy, until: null, retryAt: draft.world.now + RETRY_MS }, 'none');
  cancelPreparing(draft);
  stopTurn(draft, failed('internal', cause));
  endChild(draft);
}
