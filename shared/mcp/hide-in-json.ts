import { isRecord } from './json-tree.ts';

type Hide = (text: string) => string;

/** Keys that are alike once their secrets are hidden get a number, so that no value is lost. */
function hideKeys(record: object, hide: Hide): Record<string, unknown> {
  const members = new Map<string, unknown>();
  const counts = new Map<string, number>();
  for (const [key, value] of Object.entries(record)) {
    const hidden = hide(key);
    let free = hidden;
    while (free !== key && (members.has(free) || Object.hasOwn(record, free))) {
      const count = (counts.get(hidden) ?? 1) + 1;
      counts.set(hidden, count);
      free = `${hidden} (${count})`;
    }
    members.set(free, value);
  }
  return Object.fromEntries(members);
}

/** One step of a walk through JSON. A secret may be a string, a number or a key. */
export function hideInNode(value: unknown, hide: Hide): unknown {
  if (typeof value === 'string') return hide(value);
  if (isRecord(value)) return hideKeys(value, hide);
  if (typeof value !== 'number') return value;
  const hidden = hide(String(value));
  return hidden === String(value) ? value : hidden;
}
