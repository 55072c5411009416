import { type ReactElement, useState } from 'react';
import type { Gate } from '../../../shared/agent/gate.ts';
import type { GateTest } from '../../../shared/api/triggers.ts';
import { formatDuration } from '../../../shared/duration.ts';
import type { Result } from '../../../shared/problem.ts';
import { call } from '../../state/api.ts';
import { Badge } from '../../ui/badge.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { Output } from '../../ui/output.tsx';

const VERDICTS = {
  work: { label: 'Work', tone: 'good', follows: 'A tick would reach the model.' },
  quiet: { label: 'No work', tone: 'plain', follows: 'A tick would be skipped, at no cost.' },
  failed: { label: 'Failed', tone: 'bad', follows: 'A tick would fail.' },
} as const;

/** A result is given only while `current` is the gate that was tested. */
export function useGateTest(
  agentId: number,
  current: unknown,
): [Result<GateTest> | null, (gate: Gate) => Promise<void>] {
  const [last, setLast] = useState<{ of: string; result: Result<GateTest> }>();
  return [
    last?.of === JSON.stringify(current ?? null) ? last.result : null,
    async (gate) => {
      setLast({ of: JSON.stringify(gate), result: await call('gate.test', { agentId, gate }) });
    },
  ];
}

export function GateResult({ result }: { result: Result<GateTest> }): ReactElement {
  if (!result.ok) return <ProblemNotice problem={result.problem} />;
  const { verdict, reason, output, durationMs } = result.value;
  const { label, tone, follows } = VERDICTS[verdict];
  return (
    <div role="status" aria-label="Test result" className="space-y-1.5 rounded-md bg-hover/50 px-3 py-2">
      <p className="flex items-baseline gap-2">
        <Badge tone={tone}>{label}</Badge>
        <span className="min-w-0 flex-1 wrap-anywhere">
          {reason.replace(/\.$/, '')}. {follows}
        </span>
        <span className="text-sm text-muted tabular-nums">{formatDuration(durationMs)}</span>
      </p>
      {output.trim() === '' ? <p className="text-sm text-muted">It returned nothing.</p> : <Output text={output} />}
    </div>
  );
}
