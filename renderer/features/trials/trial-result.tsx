import type { ReactElement } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { Trial, TrialSummary } from '../../../shared/api/trials.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { COLD_COST } from '../../../shared/trial-words.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { setPrompt, updateAgent } from '../../state/definitions.ts';
import { settleDraft } from '../../state/drafts.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Loading } from '../../ui/loading.tsx';
import { Notice, ProblemNotice } from '../../ui/notice.tsx';
import { WordDiff } from '../prompt/word-diff.tsx';
import { formatEstimate } from '../status/spend-meter.tsx';
import { TrialTable } from './trial-table.tsx';

interface TrialResultProps {
  agent: Agent;
  trialId: number;
  /** All that are kept, to choose from. */
  trials: TrialSummary[];
  onChoose: (trialId: number) => void;
}

export function TrialResult({ agent, trialId, trials, onChoose }: TrialResultProps): ReactElement {
  const agentId = agent.id;
  const today = useToday();
  const { value: trial, problem } = useQuery('trials.get', { agentId, trialId }, usePushCount('trial', agentId));
  if (problem) return <ProblemNotice problem={problem} />;
  if (!trial) return <Loading what="the trial" />;

  const { draft, current, endedAt, stopReason, costUsd, columns } = trial;
  const { prompt, model } = agent.definition;
  const isLive = draft.prompt === prompt && (draft.model === current.model || draft.model === model);
  return (
    <section aria-label="Trial" className="space-y-2.5 pt-2">
      <div className="flex flex-wrap items-center gap-2">
        <select
          aria-label="Trial to show"
          className="h-7.5 control w-auto font-semibold"
          value={trialId}
          onChange={({ target }) => onChoose(Number(target.value))}
        >
          {trials.map(({ id, startedAt }) => (
            <option key={id} value={id}>
              Trial of {formatMoment(startedAt, today)}
            </option>
          ))}
        </select>
        {/* Apart from the last button, so that a click just as the trial ends makes nothing live. */}
        {endedAt === null && (
          <Button onClick={() => attempt('trials.stop', { agentId, trialId })}>Stop the trial</Button>
        )}
        <p role="status" className="min-w-0 flex-1 truncate text-muted">
          {endedAt === null ? `${formatEstimate(costUsd)} so far` : `Cost ${formatEstimate(costUsd)}`}
        </p>
        {isLive ? (
          <Badge>This draft is live</Badge>
        ) : (
          <Button disabled={endedAt === null} onClick={() => makeLive(trial)}>
            Make this draft live
          </Button>
        )}
      </div>
      {stopReason !== null && <Notice tone="plain">{stopReason}</Notice>}
      <TrialTable trial={trial} folder={agent.definition.folder} />
      <p className="text-sm text-muted">
        Replies vary, so one run shows what can happen, and not which prompt is better.
        {!columns.includes('current') && ' A fresh run of the prompt in use shows how much is chance.'} {COLD_COST}
      </p>
      <h3 className="font-semibold">The draft that was tried, against v{current.version}</h3>
      <WordDiff older={current.prompt} newer={draft.prompt} />
    </section>
  );
}

/** The draft as it was tried. What has been typed since stays in the editor. */
async function makeLive({ agentId, draft, current }: Trial): Promise<void> {
  let saved = await setPrompt(agentId, draft.prompt);
  if (saved.ok && draft.model !== current.model) saved = await updateAgent(agentId, { model: draft.model });
  if (!saved.ok) {
    toastProblem(saved.problem);
    return;
  }
  settleDraft(agentId, 'prompt', draft.prompt);
  settleDraft(agentId, 'model', draft.model ?? '');
  toast(`The next tick uses v${saved.value.promptVersion}${draft.model === null ? '' : ` on ${draft.model}`}.`);
}
