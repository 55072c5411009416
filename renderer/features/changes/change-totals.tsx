import type { ReactElement } from 'react';
import type { ChangedFile } from '../../../shared/api/changes.ts';
import { counted } from '../../../shared/format.ts';
import { LineCounts } from './line-counts.tsx';

/** `3 files +12 −4`. */
export function ChangeTotals({ files }: { files: ChangedFile[] }): ReactElement {
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + file[side], 0);
  return (
    <>
      {counted(files.length, 'file')} <LineCounts added={sum('added')} removed={sum('removed')} />
    </>
  );
}
