import type { inboxMethods } from '../../../../shared/api/inbox.ts';
import { ok } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { agentFinder, type Handlers } from './handler.ts';

export function inboxHandlers(fleet: Pick<Fleet, 'get'>): Handlers<keyof typeof inboxMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'inbox.list': withAgent(({ inbox }, { kind }) => ok(inbox.list(kind))),
    'inbox.markRead': withAgent(({ inbox }, { kind, throughId }) => inbox.markRead(kind, throughId)),
  };
}
