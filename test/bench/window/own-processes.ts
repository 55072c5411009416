import { readFileSync } from 'node:fs';
import { readProcessTable } from '../../../electron/core/process/process-table.ts';
import type { ElectronProcess } from './electron-process.ts';

const CLOCK_TICK_MS = 10;

/** Electron's processes and the reaper: the main one and its descendants, without the agents and what they started. */
export async function ownProcesses({ pid: mainPid, browser }: ElectronProcess, agentPids: number[] = []) {
  if (process.platform !== 'linux') throw new Error('Memory and CPU are read from /proc, which only Linux has.');
  const table = (await readProcessTable()).filter(({ pid }) => !agentPids.includes(pid));
  const family = (pid: number) => [
    pid,
    ...table.filter(({ parentPid }) => parentPid === pid).flatMap((child) => family(child.pid)),
  ];
  const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
  const roleOf = (pid: number) =>
    processInfo.find(({ id }) => id === pid)?.type ??
    (readFileSync(`/proc/${pid}/cmdline`, 'latin1').includes('reaper') ? 'reaper' : 'other');
  return family(mainPid).map((pid) => ({ pid, role: roleOf(pid) }));
}

/** Its private pages, and its share of those that it has in common with others. */
export function pssMb(pid: number) {
  return Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'latin1'))[1]) / 1024;
}

export function cpuMs(pid: number) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  const [user, system] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 13);
  return (Number(user) + Number(system)) * CLOCK_TICK_MS;
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
