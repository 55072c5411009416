import { FileDiff } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted, formatCount } from '../../../shared/format.ts';
import { useFleet } from '../../state/fleet.ts';
import { openAgent } from '../../state/navigation.ts';
import { TONE_TINT } from '../../ui/tone.ts';

/** Opens the agent's Changes tab. It is there only while something is unreviewed. */
export function UnreviewedLink({ agentId }: { agentId: number }): ReactElement | null {
  const turns = useFleet(({ agents }) => agents.get(agentId)?.unreviewedTurns ?? 0);
  if (turns === 0) return null;
  return (
    <button
      title={`${counted(turns, 'tick')} with changes that you have not reviewed`}
      className={`inline-flex h-5 shrink-0 items-center gap-1 rounded-sm px-1.5 text-xs font-medium whitespace-nowrap hover:underline ${TONE_TINT.accent}`}
      onClick={() => openAgent(agentId, 'changes')}
    >
      <FileDiff size={12} />
      {formatCount(turns)} to review
    </button>
  );
}
