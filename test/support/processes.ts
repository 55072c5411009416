import { readProcessTable } from '../../electron/core/process/process-table.ts';

/** Those of `pids` that are running. A zombie is not. */
export async function alive(pids: number[]) {
  const running = (await readProcessTable()).map(({ pid }) => pid);
  return pids.filter((pid) => running.includes(pid));
}

/** This process and all that descend from it. */
export async function familyOf(pid: number) {
  const table = await readProcessTable();
  const family = [pid];
  for (const parent of family)
    family.push(...table.filter(({ parentPid }) => parentPid === parent).map((each) => each.pid));
  return family;
}
