import type { Trial, TrialColumn } from '../../../shared/api/trials.ts';

export function columnName(column: TrialColumn, { current, draft }: Trial): string {
  switch (column) {
    case 'record':
      return 'What happened';
    case 'current':
      return `v${current.version} afresh`;
    case 'draft':
      return draft.model === current.model ? 'Draft' : `Draft on ${draft.model ?? 'the default model'}`;
  }
}
