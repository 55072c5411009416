import { type ReactElement, useMemo } from 'react';
import { withinFolder } from '../../../shared/timeline/describe-call.ts';
import { tellingPart } from '../../../shared/timeline/telling-part.ts';
import { Output } from '../../ui/output.tsx';

/** A failed check's output from its first sign of failure, with paths relative to `folder`. */
export function CheckFailure({
  output,
  folder,
  lines,
}: {
  output: string;
  folder: string;
  lines: number;
}): ReactElement {
  const text = useMemo(() => withinFolder(tellingPart(output, true, lines), folder), [output, folder, lines]);
  return <Output text={text} firstLines={lines} />;
}
