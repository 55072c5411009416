import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

export interface ProcessDetails {
  argv: string[];
  memoryBytes: number;
}

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  /** Null on Windows, which has no process groups. */
  groupId: number | null;
  /** Tells a process from a later one with the same pid. Clock ticks since boot on Linux, epoch milliseconds elsewhere. */
  startedAt: number;
  /** `NAME=value` entries. Empty where the system does not show them. */
  environment: string[];
  details(): Promise<ProcessDetails>;
}

/** A listing that takes longer than this is stuck, and the caller has a deadline of its own. */
const LISTING_TIMEOUT_MS = 10_000;
const KIB = 1024;

/** Every live process. Uses nothing but Node, because the reaper loads it and must stay small. */
export function readProcessTable(): Promise<ProcessEntry[]> {
  if (process.platform === 'linux') return readProcFolder();
  return process.platform === 'win32' ? readWindowsTable() : readPsTable();
}

async function readProcFolder(): Promise<ProcessEntry[]> {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const entries = await Promise.all(pids.map(readProcEntry));
  return entries.filter((entry) => entry !== null);
}

async function readProcEntry(pid: string): Promise<ProcessEntry | null> {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  } catch {
    return null;
  }
  // The name before these fields is in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (fields[0] === 'Z' || fields[0] === 'X') return null;
  return {
    pid: Number(pid),
    parentPid: Number(fields[1]),
    groupId: Number(fields[2]),
    startedAt: Number(fields[19]),
    environment: (await readProcFile(pid, 'environ')).split('\0'),
    details: async () => ({
      argv: (await readProcFile(pid, 'cmdline')).replace(/\0+$/, '').split('\0'),
      memoryBytes: Number(/^VmRSS:\s*(\d+)/m.exec(await readProcFile(pid, 'status'))?.[1] ?? 0) * KIB,
    }),
  };
}

/** Empty for a process that has just ended or belongs to another user. */
function readProcFile(pid: string, name: string): Promise<string> {
  return readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
}

const PS_ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)\s+(.*)$/gm;
const PS_ENVIRONMENT_ROW = /^\s*(\d+)\s+(.*)$/gm;

/** For macOS. `ps` prints the environment after the arguments with nothing between, so it is asked with and without. */
export async function readPsTable(): Promise<ProcessEntry[]> {
  const columns = ['pid', 'ppid', 'pgid', 'rss', 'state', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
  const [plain, extended] = await Promise.all([
    list('/bin/ps', ['axww', ...columns], { LC_ALL: 'C', TZ: 'UTC' }),
    list('/bin/ps', ['axeww', '-o', 'pid=', '-o', 'command='], { LC_ALL: 'C' }),
  ]);
  const extendedByPid = new Map([...extended.matchAll(PS_ENVIRONMENT_ROW)].map(([, pid, text]) => [pid, text]));

  return [...plain.matchAll(PS_ROW)].flatMap(([, pid, parentPid, groupId, rss, state, started, command = '']) => {
    if (state?.startsWith('Z')) return [];
    const text = extendedByPid.get(pid) ?? '';
    return {
      pid: Number(pid),
      parentPid: Number(parentPid),
      groupId: Number(groupId),
      startedAt: Date.parse(`${started ?? ''} UTC`),
      environment: text.startsWith(command) ? text.slice(command.length).split(' ') : [],
      details: () => Promise.resolve({ argv: command.split(' '), memoryBytes: Number(rss) * KIB }),
    };
  });
}

const WINDOWS_QUERY =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
  '($_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds(), ' +
  "$_.WorkingSetSize, ($_.CommandLine -replace '\\s', ' ')) -join ' ' }";
const WINDOWS_ROW = /^(\d+) (\d+) (\d+) (\d+) ?(.*)$/gm;

async function readWindowsTable(): Promise<ProcessEntry[]> {
  const text = await list('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY], process.env);
  return [...text.matchAll(WINDOWS_ROW)].map(([, pid, parentPid, startedAt, memoryBytes, command = '']) => ({
    pid: Number(pid),
    parentPid: Number(parentPid),
    groupId: null,
    startedAt: Number(startedAt),
    environment: [],
    details: () => Promise.resolve({ argv: command.split(' '), memoryBytes: Number(memoryBytes) }),
  }));
}

async function list(file: string, args: string[], env: NodeJS.ProcessEnv): Promise<string> {
  const options = { env, maxBuffer: Infinity, timeout: LISTING_TIMEOUT_MS, windowsHide: true };
  return (await promisify(execFile)(file, args, options)).stdout;
}
