import { readdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import type { ProcessEntry } from './process-entry.ts';

type Stat = Pick<ProcessEntry, 'pid' | 'parentPid' | 'groupId' | 'startedAt'> & { isDead: boolean };

const KIB = 1024;
/** Most environments fit. `readFile` takes 64 KiB for a file of unknown size, and hundreds are read at once. */
const CHUNK_BYTES = 8 * KIB;

/** Linux's process table. Nearly all of its cost is in the environments, which `startedSince` spares. */
export async function readProcFolder(startedSince: number): Promise<ProcessEntry[]> {
  const stats = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (readStat(Number(name)) ?? []) : []));
  return Promise.all(stats.filter(({ isDead, startedAt }) => !isDead && startedAt >= startedSince).map(readEntry));
}

/** Its `startedAt`, or 0 where there is no such folder or it has gone already. */
export function startOf(pid: number): number {
  return process.platform === 'linux' ? (readStat(pid)?.startedAt ?? 0) : 0;
}

function readStat(pid: number): Stat | null {
  let text: string;
  try {
    text = readFileSync(`/proc/${String(pid)}/stat`, 'utf8');
  } catch {
    return null;
  }
  // The name before these fields is in parentheses, and may itself hold spaces and parentheses.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ', 20);
  const isDead = fields[0] === 'Z' || fields[0] === 'X';
  return { pid, parentPid: Number(fields[1]), groupId: Number(fields[2]), startedAt: Number(fields[19]), isDead };
}

async function readEntry({ pid, parentPid, groupId, startedAt }: Stat): Promise<ProcessEntry> {
  return {
    pid,
    parentPid,
    groupId,
    startedAt,
    environment: (await readProcFile(pid, 'environ')).split('\0'),
    details: async () => ({
      argv: (await readProcFile(pid, 'cmdline')).replace(/\0+$/, '').split('\0'),
      memoryBytes: Number(/^VmRSS:\s*(\d+)/m.exec(await readProcFile(pid, 'status'))?.[1] ?? 0) * KIB,
    }),
  };
}

/** Empty for a process that has just ended or belongs to another user. A stuck one blocks the read, so it is not sync. */
function readProcFile(pid: number, name: string): Promise<string> {
  return readInChunks(`/proc/${String(pid)}/${name}`).catch(() => '');
}

async function readInChunks(path: string): Promise<string> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const decoder = new StringDecoder();
  try {
    for (let text = ''; ;) {
      const { bytesRead } = await file.read({ buffer });
      if (bytesRead === 0) return text + decoder.end();
      text += decoder.write(buffer.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}
