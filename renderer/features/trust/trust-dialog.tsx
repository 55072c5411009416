import { type ReactElement, useState } from 'react';
import type { Problem } from '../../../shared/problem.ts';
import type { TrustItem, TrustReview } from '../../../shared/scope/trust-review.ts';
import { revealHidden } from '../../../shared/timeline/describe-call.ts';
import { attempt, call } from '../../state/api.ts';
import { useFleet } from '../../state/fleet.ts';
import { shortPath } from '../../state/launch.ts';
import { toast } from '../../state/toasts.ts';
import { closeTrustQuestion, reviewTrust, type TrustQuestion, useTrustQuestion } from '../../state/trust.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Notice, ProblemNotice } from '../../ui/notice.tsx';
import { FileDiff } from './file-diff.tsx';

const KIND_LABELS: Record<TrustItem['kind'], string> = {
  server: 'Server',
  hook: 'Hook',
  variable: 'Variable',
  setting: 'Setting',
  file: 'File',
};

/** Mounted once, since an agent can be started from many places. */
export function TrustDialog(): ReactElement | null {
  const question = useTrustQuestion((state) => state.question);
  return question && <Question key={question.agentId} {...question} />;
}

function Question({ agentId, review, thenStart }: TrustQuestion): ReactElement {
  const name = useFleet((fleet) => fleet.agents.get(agentId)?.name ?? 'the agent');
  const [problem, setProblem] = useState<Problem | null>(null);

  async function accept(): Promise<void> {
    const accepted = await call('trust.accept', { agentId, token: review.token });
    if (!accepted.ok) {
      setProblem(accepted.problem);
      await reviewTrust(agentId, thenStart);
      return;
    }
    closeTrustQuestion();
    if (thenStart) await attempt('agents.act', { agentId, action: 'resume' }, `Started ${name}`);
    else toast(review.isFirst ? 'Trusted the folder' : 'Accepted the change');
  }

  const trustLabel = thenStart ? 'Trust and start' : 'Trust this folder';
  return (
    <Dialog
      wide
      title={review.isFirst ? 'Trust this folder?' : 'Review the change'}
      description={
        review.isFirst
          ? `When ${name} starts, all of this takes effect with your permissions, whatever its tool scope says.`
          : `${review.summary} Nothing new runs until you accept it.`
      }
      onClose={closeTrustQuestion}
      footer={
        <>
          <span className="mr-auto min-w-0 truncate font-mono text-sm text-muted" title={review.folder}>
            {shortPath(review.folder)}
          </span>
          <Button autoFocus onClick={closeTrustQuestion}>
            Not now
          </Button>
          <Button variant="primary" onClick={accept}>
            {review.isFirst ? trustLabel : 'Accept change'}
          </Button>
        </>
      }
    >
      <div className="space-y-3">
        {problem && <ProblemNotice problem={problem} />}
        {review.ruleChanges.map(({ text, isLoss }) => (
          <Notice key={text} tone={isLoss ? 'warn' : 'plain'}>
            {revealHidden(text)}
          </Notice>
        ))}
        <Items items={review.items} />
        <Diffs review={review} />
      </div>
    </Dialog>
  );
}

function Items({ items }: { items: TrustItem[] }): ReactElement {
  return (
    <ul aria-label="What will run" className="divide-y card empty:hidden">
      {items.map(({ file, kind, name, detail }, index) => (
        <li key={index} className="space-y-1 px-3.5 py-2.5">
          <p className="flex items-center gap-2">
            <Badge>{KIND_LABELS[kind]}</Badge>
            <span className="min-w-0 flex-1 font-semibold wrap-anywhere">{revealHidden(name)}</span>
            <span className="max-w-1/2 text-sm wrap-anywhere text-muted">{revealHidden(file)}</span>
          </p>
          <p className="font-mono text-sm wrap-anywhere whitespace-pre-wrap">{revealHidden(detail)}</p>
        </li>
      ))}
    </ul>
  );
}

/** At a first start the list says it all, so the files themselves are one click away. */
function Diffs({ review: { diffs, isFirst } }: { review: TrustReview }): ReactElement | null {
  if (diffs.length === 0) return null;
  const files = diffs.map(({ file, hunks }) => <FileDiff key={file} title={file} hunks={hunks} />);
  if (!isFirst) return <>{files}</>;
  return (
    <details>
      <summary className="w-fit rounded-sm text-muted hover:text-ink">Show the files</summary>
      <div className="mt-2 space-y-3">{files}</div>
    </details>
  );
}
