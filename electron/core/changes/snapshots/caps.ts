import { MEGABYTE } from '../../../../shared/format.ts';

export interface Caps {
  fileBytes: number;
  /** Of the files that git ignores, so many small ones are kept. */
  ignoredFileBytes: number;
  ignoredFiles: number;
  folderFiles: number;
  folderBytes: number;
  /** For one agent. Past it the oldest turns lose their snapshots. */
  storeBytes: number;
}

export const CAPS: Caps = {
  fileBytes: 10 * MEGABYTE,
  ignoredFileBytes: MEGABYTE,
  ignoredFiles: 200,
  folderFiles: 100_000,
  folderBytes: 1024 * MEGABYTE,
  storeBytes: 2048 * MEGABYTE,
};

export function megabytes(bytes: number): string {
  return `${String(Math.round(bytes / MEGABYTE))} MB`;
}
