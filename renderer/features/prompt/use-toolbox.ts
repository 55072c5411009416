import { useMemo } from 'react';
import { type Toolbox, toolboxOf } from '../../../shared/agent/prompt-advice.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';

const NOT_YET_KNOWN: Toolbox = { tools: [], isComplete: false };

/** The same object until the tools really change, since a new one would close the editor's list of completions. */
export function useToolbox({ id, revision }: AgentStatus): Toolbox {
  const overview = useQuery('scope.overview', { agentId: id }, `${revision} ${usePushCount('scope', id)}`).value;
  const json = JSON.stringify(overview ? toolboxOf(overview) : NOT_YET_KNOWN);
  return useMemo(() => JSON.parse(json) as Toolbox, [json]);
}
