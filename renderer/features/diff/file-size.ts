import { counted, formatCount, MEGABYTE } from '../../../shared/format.ts';

const KILOBYTE = 1024;

export function formatSize(bytes: number): string {
  if (bytes < KILOBYTE) return counted(bytes, 'byte');
  return bytes < MEGABYTE ? `${formatCount(Math.round(bytes / KILOBYTE))} KB` : `${(bytes / MEGABYTE).toFixed(1)} MB`;
}
