import { FlaskConical } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { MAX_TRIAL_TICKS, type TrialPlan } from '../../../shared/api/trials.ts';
import { counted, formatUsd } from '../../../shared/format.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { attempt } from '../../state/api.ts';
import { useDraft } from '../../state/drafts.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { CheckField } from '../../ui/field.tsx';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { withCode } from '../../ui/with-code.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { formatEstimate } from '../status/spend-meter.tsx';
import { TickPicker } from './tick-picker.tsx';

interface TrialFormProps extends TabProps {
  isRunning: boolean;
  onStart: (trialId: number) => void;
}

export function TrialForm({ status, agent, isRunning, onStart }: TrialFormProps): ReactElement {
  const { id: agentId, definition } = agent;
  const [draft] = useDraft(agentId, 'prompt');
  const [modelDraft, setModelDraft] = useDraft(agentId, 'model');
  const [picked, setPicked] = useState<number[]>();
  const [withCurrent, setWithCurrent] = useState(false);
  const version = [useLedgerChanges(agentId), usePushCount('pins', agentId), status.revision, isRunning].join();
  const candidates = useQuery('trials.candidates', { agentId }, version);
  const usual = useQuery('trials.plan', { agentId }, version).value?.ticks.map(({ entry }) => entry.id);
  const isListed = (id: number): boolean => candidates.value?.some(({ entry }) => entry.id === id) ?? false;
  const ticks = (picked ?? usual ?? []).filter(isListed).slice(0, MAX_TRIAL_TICKS);
  const planned = useQuery(
    'trials.plan',
    { agentId, withCurrent, ticks: ticks.length > 0 ? ticks : undefined },
    version,
  );
  const plan = ticks.length > 0 ? planned.value : undefined;

  if (candidates.problem) return <ProblemNotice problem={candidates.problem} />;
  if (!candidates.value) return <Loading what="past ticks" />;
  if (candidates.value.length === 0) {
    return (
      <EmptyState icon={FlaskConical} title="No tick to try it on yet">
        A trial runs your draft on past ticks, in a copy of the folder. Come back once a tick has reached the model.
      </EmptyState>
    );
  }

  const prompt = draft ?? definition.prompt;
  const model = modelDraft?.trim() ? modelDraft.trim() : definition.model;
  const isNew = prompt.trim() !== '' && (prompt !== definition.prompt || model !== definition.model);
  const refusal = isRunning ? null : (planned.problem ?? plan?.refusal);

  async function start(): Promise<void> {
    const started = await attempt('trials.start', { agentId, prompt, model: model ?? undefined, ticks, withCurrent });
    if (started.ok) onStart(started.value.id);
  }

  return (
    <section aria-label="New trial" className="divide-y card">
      <TickPicker agentId={agentId} candidates={candidates.value} picked={ticks} onPick={setPicked} />
      <div className="space-y-2 px-3.5 py-2.5">
        <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
          <label className="flex items-center gap-2">
            Model
            <input
              className="h-7 control w-44"
              spellCheck={false}
              placeholder={definition.model ?? 'Same as now'}
              value={modelDraft ?? ''}
              onChange={({ target }) => setModelDraft(target.value || null)}
            />
          </label>
          <CheckField label={`Also run v${agent.promptVersion} afresh`} value={withCurrent} onChange={setWithCurrent} />
        </div>
        {plan?.noSandbox && (
          <p className="text-sm wrap-anywhere text-warn">
            Commands will be refused, and no check will run. {withCode(describeProblem(plan.noSandbox))}
          </p>
        )}
        {refusal && <ProblemNotice problem={refusal} />}
        <div className="flex items-center gap-3">
          <p role="status" aria-label="Estimate" className="flex-1 text-muted">
            {plan && describeCost(plan, model !== definition.model)} {ticks.length === 0 && 'Choose a tick.'}{' '}
            {!isNew && 'Edit the prompt or name another model to try it.'}
          </p>
          <Button variant="primary" disabled={!isNew || isRunning || plan?.refusal !== null} onClick={start}>
            Try the draft
          </Button>
        </div>
      </div>
    </section>
  );
}

function describeCost({ runs, estimateUsd, leftTodayUsd }: TrialPlan, isOtherModel: boolean): string {
  const prices = isOtherModel ? ' at the old model’s prices' : '';
  const left = leftTodayUsd === null ? '' : `, of the ${formatUsd(leftTodayUsd)} left today`;
  return `${counted(runs, 'run')} for ${formatEstimate(estimateUsd)}${prices}${left}. Nothing real is sent or changed.`;
}
