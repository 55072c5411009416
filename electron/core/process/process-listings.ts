import { execFile } from 'node:child_process';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import type { ProcessEntry } from './process-entry.ts';

/** PowerShell's first start on a busy machine takes many seconds. A listing that takes longer than this is stuck. */
const LISTING_TIMEOUT_MS = 30_000;
const KIB = 1024;

const PS_ROW = /^ *(\d+) +(\d+) +(\d+) +(\d+) +(\S+) +(\w+ \w+ +\d+ [\d:]+ \d+) *(.*)$/gm;
const PS_ENVIRONMENT_ROW = /^ *(\d+) +(.*)$/gm;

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

export async function readWindowsTable(): Promise<ProcessEntry[]> {
  // By its full path, since Windows looks in the current folder first, and an agent may write there.
  const file = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32/WindowsPowerShell/v1.0/powershell.exe');
  // PowerShell 7 leaves its own modules in this variable, and the built-in one cannot load them.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^PSModulePath$/i.test(name)));
  return parseWindowsTable(await list(file, ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY], env));
}

export function parseWindowsTable(text: string): ProcessEntry[] {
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
