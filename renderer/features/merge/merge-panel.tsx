import { ArrowDownToLine, GitMerge, GitPullRequestArrow } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { MergeReport, MergeStatus, MergeTask } from '../../../shared/api/merge.ts';
import { counted } from '../../../shared/format.ts';
import { HERE, machineOf } from '../../../shared/machines.ts';
import { CUT_OFF, describeMerge, describeUpdate } from '../../../shared/merge-words.ts';
import { describeProblem, type Result } from '../../../shared/problem.ts';
import { attempt, desktop } from '../../state/api.ts';
import { useFleet, useLedgerChanges } from '../../state/fleet.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { toast } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { withCode } from '../../ui/with-code.tsx';
import { MergedFiles, Obstacles } from './merge-files.tsx';

const DOING: Record<MergeTask, string> = {
  merge: 'Merging',
  squash: 'Merging',
  update: 'Updating',
  resolve: 'Asking the agent',
  'pull-request': 'Opening a pull request',
};

interface MergePanelProps {
  agentId: number;
  /** Only Merge, and what stands in its way. */
  isBrief?: boolean;
  /** After a merge that left nothing for the user to do. */
  onMerged?: () => unknown;
}

/** How an agent's worktree stands to the user's branch, and every way to bring them together. */
export function MergePanel({ agentId, isBrief, onMerged }: MergePanelProps): ReactElement {
  const version = [
    usePushCount('triggers', agentId),
    usePushCount('changes', agentId),
    useLedgerChanges(agentId),
  ].join();
  const { value: status, problem, refresh } = useQuery('merge.status', { agentId }, version);
  // The user commits in another program.
  useEffect(() => {
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [refresh]);
  return (
    <section aria-label="Merge" className="space-y-2">
      {problem && (
        <Notice tone="plain" actions={<Button onClick={refresh}>Look again</Button>}>
          <p>{withCode(problem.cause)}</p>
          <p className="text-muted">{withCode(problem.remedy)}</p>
        </Notice>
      )}
      {status && <Choices key={agentId} agentId={agentId} status={status} isBrief={isBrief} onMerged={onMerged} />}
    </section>
  );
}

function Choices({ agentId, status, isBrief, onMerged }: MergePanelProps & { status: MergeStatus }): ReactElement {
  const { files, conflicts, overlaps, behind, task, isCutOff } = status;
  const isInTurn = useFleet(({ agents }) => typeof agents.get(agentId)?.workingSince === 'number');
  const [warnings, setWarnings] = useState<string[]>([]);
  const [offered, setOffered] = useState<string | null>(null);
  const isBusy = task !== null;
  const canMerge = !isBusy && (files.length > 0 || isCutOff) && conflicts.length + overlaps.length === 0;

  function show(result: Result<MergeReport>, describe: (report: MergeReport) => string): void {
    if (!result.ok) return;
    const report = result.value;
    const inTheWay = [...report.conflicts, ...report.overlaps].join(', ');
    setWarnings(report.isDone ? report.warnings : [`Nothing was changed. These files are in the way: ${inTheWay}`]);
    if (report.isDone) toast(describe(report));
  }
  async function merge(squash: boolean): Promise<void> {
    const merged = await attempt('merge.run', { agentId, squash });
    show(merged, describeMerge);
    if (merged.ok && merged.value.isDone && merged.value.warnings.length === 0) onMerged?.();
  }
  const update = async (): Promise<void> => show(await attempt('merge.update', { agentId }), describeUpdate);
  async function openPullRequest(): Promise<void> {
    const opened = await attempt('merge.openPullRequest', { agentId }, `Pushed ${status.branch}`);
    if (!opened.ok) return;
    // Another machine does not choose what this one opens.
    if (machineOf(agentId) === HERE) await desktop('link.open', opened.value);
    else setOffered(opened.value.url);
  }
  const askToResolve = (): Promise<unknown> => {
    setWarnings([]);
    return attempt('merge.askToResolve', { agentId }, 'Asked the agent. Merge once it has answered.');
  };

  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div role="status" className="min-w-56 flex-1 wrap-anywhere">
          <p className="font-medium">
            {files.length > 0 ? counted(files.length, 'file') : conflicts.length > 0 ? 'Conflicts' : 'Nothing'} to merge
            into <code className="text-sm font-normal">{status.userBranch}</code>
          </p>
          <p className="text-sm text-muted">
            {task === null ? describeStanding(status) : `${DOING[task]}${isInTurn ? ' once its turn ends' : ''}…`}
          </p>
        </div>
        <div className="flex flex-wrap gap-2">
          {!isBrief && (
            <>
              <Button icon={ArrowDownToLine} disabled={isBusy || behind === 0 || conflicts.length > 0} onClick={update}>
                Update from my branch
              </Button>
              {status.canOpenPullRequest && (
                <Button icon={GitPullRequestArrow} disabled={isBusy || files.length === 0} onClick={openPullRequest}>
                  Open a pull request
                </Button>
              )}
              <Button disabled={!canMerge} onClick={() => merge(true)}>
                Squash and merge
              </Button>
            </>
          )}
          <Button variant="primary" icon={GitMerge} data-key="m" disabled={!canMerge} onClick={() => merge(false)}>
            Merge
          </Button>
        </div>
      </div>
      {offered !== null && (
        <Notice tone="plain" actions={<Button onClick={() => desktop('link.open', { url: offered })}>Open</Button>}>
          The pull request is at <code className="select-text">{offered}</code>
        </Notice>
      )}
      {isCutOff && <Notice>{describeProblem(CUT_OFF)}</Notice>}
      <Obstacles
        conflicts={conflicts}
        overlaps={overlaps}
        action={
          <Button disabled={isBusy} onClick={askToResolve}>
            Ask the agent to resolve
          </Button>
        }
      />
      {warnings.map((warning) => (
        <Notice key={warning}>{withCode(warning)}</Notice>
      ))}
      {!isBrief && <MergedFiles files={files} />}
    </>
  );
}

function describeStanding({ ahead, behind, uncommitted }: MergeStatus): string {
  const commits = `${counted(ahead, 'commit')} ahead, ${String(behind)} behind`;
  return uncommitted > 0 ? `${commits}, ${counted(uncommitted, 'uncommitted file')}` : commits;
}
