import { type ReactElement, useState } from 'react';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { ProblemNotice } from '../../ui/notice.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { TrialForm } from './trial-form.tsx';
import { TrialResult } from './trial-result.tsx';

export function TrialsView({ status, agent }: TabProps): ReactElement {
  const agentId = status.id;
  const { value: trials = [], problem } = useQuery('trials.list', { agentId }, usePushCount('trial', agentId));
  const [chosenId, setChosenId] = useState<number>();
  const trialId = chosenId ?? trials[0]?.id;
  const isRunning = trials.some(({ endedAt }) => endedAt === null);
  return (
    <>
      <TrialForm status={status} agent={agent} isRunning={isRunning} onStart={setChosenId} />
      {problem && <ProblemNotice problem={problem} />}
      {trialId !== undefined && <TrialResult agent={agent} trialId={trialId} trials={trials} onChoose={setChosenId} />}
    </>
  );
}
