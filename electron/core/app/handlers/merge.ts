import type { mergeMethods } from '../../../../shared/api/merge.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { agentFinder, type Handlers, supervised } from './handler.ts';

export function mergeHandlers(fleet: Fleet, isOwner: boolean): Handlers<keyof typeof mergeMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'merge.status': withAgent(({ merger }) => merger.status()),
    'merge.run': withAgent(({ merger }, { squash }) => merger.merge(squash)),
    'merge.update': withAgent(({ merger }) => merger.update()),
    'merge.askToResolve': supervised(
      isOwner,
      withAgent(({ merger }) => merger.askToResolve()),
    ),
    'merge.openPullRequest': withAgent(({ merger }) => merger.openPullRequest()),
  };
}
