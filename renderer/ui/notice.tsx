import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { TONE_MARK } from './tone.ts';
import { withCode } from './with-code.tsx';

const LOOKS = {
  plain: { Icon: Info, border: '' },
  warn: { Icon: TriangleAlert, border: 'border-warn-mark/60' },
  bad: { Icon: CircleAlert, border: 'border-bad-mark/60' },
};

interface NoticeProps {
  tone?: keyof typeof LOOKS;
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'warn', actions, children }: NoticeProps): ReactElement {
  const { Icon, border } = LOOKS[tone];
  return (
    <div role={tone === 'plain' ? 'status' : 'alert'} className={`flex gap-2.5 card px-3.5 py-2.5 ${border}`}>
      <div className="flex min-w-0 flex-1 gap-2.5 self-center">
        <Icon size={15} className={`mt-0.5 shrink-0 ${TONE_MARK[tone]}`} />
        <div className="max-h-40 min-w-0 flex-1 overflow-y-auto wrap-anywhere whitespace-pre-line">{children}</div>
      </div>
      {actions !== undefined && <div className="flex items-center gap-2 self-center">{actions}</div>}
    </div>
  );
}

export function ProblemNotice({
  problem,
  actions,
}: {
  problem: Omit<Problem, 'code'>;
  actions?: ReactNode;
}): ReactElement {
  return (
    <Notice tone="bad" actions={actions}>
      <p>{withCode(problem.cause)}</p>
      <p className="text-muted">{withCode(problem.remedy)}</p>
    </Notice>
  );
}
