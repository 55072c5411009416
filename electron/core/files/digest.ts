import { createHash } from 'node:crypto';
import { isRecord } from '../../../shared/mcp/json-tree.ts';

/** The same for equal JSON values, whatever the order of their keys. */
export function digestOf(value: unknown): string {
  const sorted = (_key: string, inner: unknown): unknown =>
    isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  return createHash('sha256').update(JSON.stringify(value, sorted)).digest('hex');
}
