import { readProcessTable } from '../../electron/core/process/process-table.ts';

/** Those of `pids` that are running. A zombie is not. */
export async function alive(pids: number[]) {
  const running = (await readProcessTable()).map(({ pid }) => pid);
  return pids.filter((pid) => running.includes(pid));
}
