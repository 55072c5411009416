import { readProcFolder } from './proc-folder.ts';
import type { ProcessEntry } from './process-entry.ts';
import { readPsTable, readWindowsTable } from './process-listings.ts';

const readListing = oneAtATime(process.platform === 'win32' ? readWindowsTable : readPsTable);

/**
 * Every live process, though those older than `startedSince` may be left out. Uses nothing but Node, because the
 * reaper loads it and must start quickly.
 */
export function readProcessTable(startedSince = 0): Promise<ProcessEntry[]> {
  return process.platform === 'linux' ? readProcFolder(startedSince) : readListing();
}

/** A fleet that stops must not start a PowerShell for each agent. Nobody gets a reading that began before they asked. */
export function oneAtATime<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let latest: Promise<unknown> = Promise.resolve();
  let next: Promise<Value> | null = null;
  const begin = (): Promise<Value> => {
    next = null;
    return read();
  };
  return () => {
    next ??= latest.then(begin, begin);
    latest = next;
    return next;
  };
}
