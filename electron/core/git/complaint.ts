import { oneLine } from '../../../shared/format.ts';
import type { RunResult } from '../process/spawner.ts';

export const MAX_DETAIL_LENGTH = 400;

/** Why a command failed, with a full stop, since a remedy follows it. */
export function complaintOf({
  error,
  timedOut,
  stderr,
  stdout,
  code,
}: Omit<RunResult, 'stdoutHash' | 'aborted'>): string {
  const said = oneLine((stderr.trim() || stdout.trim()).slice(-MAX_DETAIL_LENGTH), MAX_DETAIL_LENGTH);
  const complaint = error ?? (timedOut ? 'it took too long' : said || `it exited with ${String(code)}`);
  return complaint.replace(/\.?$/, '.');
}
