import type { Answer } from '../../../shared/api/contract.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';

type Turn = Extract<Answer<'timeline.page'>['items'][number], { type: 'entry' }>;

/** One entry of an agent's timeline with its events, kept current as it is undone or redone. */
export function useTurn(agentId: number, entryId: number): Turn | undefined {
  const page = useQuery(
    'timeline.page',
    { agentId, beforeId: entryId + 1, limit: 1 },
    usePushCount('changes', agentId),
  );
  return page.value?.items.filter((item) => item.type === 'entry').find(({ entry }) => entry.id === entryId);
}
