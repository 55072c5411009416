import type { mergeMethods } from '../../../../shared/api/merge.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { agentFinder, type Handlers, supervised } from './handler.ts';

export function mergeHandlers(fleet: Fleet, isOwner: boolean): Handlers<keyof typeof mergeMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'merge.status': withAgent(({ merger }) => merger.status()),
    'merge.run': withAgent(({ merger }, { squash }, withdrawn) => merger.merge(squash, withdrawn)),
    'merge.update': withAgent(({ merger }, _, withdrawn) => merger.update(withdrawn)),
    'merge.askToResolve': supervised(
      isOwner,
      withAgent(({ merger }, _, withdrawn) => merger.askToResolve(withdrawn)),
    ),
    'merge.openPullRequest': withAgent(({ merger }, _, withdrawn) => merger.openPullRequest(withdrawn)),
  };
}
