import type { ReactElement } from 'react';
import { CHECK_WORDS, type CheckResult, describeCheck } from '../../../shared/checks.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { Badge } from '../../ui/badge.tsx';
import type { Tone } from '../../ui/tone.ts';

export const CHECK_TONES: Record<CheckResult, Tone> = { passed: 'good', failed: 'bad', 'not-run': 'warn' };

export function CheckBadge({ entry: { check, endedAt } }: { entry: Entry }): ReactElement | null {
  if (check === null || endedAt === null) return null;
  return (
    <span className="mr-2.5 flex shrink-0">
      <CheckResultBadge check={check} />
    </span>
  );
}

export function CheckResultBadge({ check }: Pick<Entry, 'check'>): ReactElement | null {
  if (check === null) return null;
  const isDoubtful = check.changedTests !== undefined;
  return (
    <Badge tone={isDoubtful ? 'warn' : CHECK_TONES[check.result]} title={`The check: ${describeCheck(check)}`}>
      {isDoubtful ? 'Passed, tests changed' : `Check ${CHECK_WORDS[check.result]}`}
    </Badge>
  );
}
