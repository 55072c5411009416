import { hideInNode } from '../../../../shared/mcp/hide-in-json.ts';
import { isRecord } from '../../../../shared/mcp/json-tree.ts';

type Hide = (text: string) => string;

/** In Tickwork's own values, the keys whose text may quote an agent, a tool or a command. */
const PROSE_KEYS = new Set(
  'cause description detail label lastReason message output preview reason serverInfo stderr summary why'.split(' '),
);

/** All that lies under these comes from outside, keys and numbers too. */
const OUTSIDE_KEYS = new Set(['input', 'lines', 'programs']);

/** The user's own words, which are edited and sent back. */
const VERBATIM_KEYS = new Set(['definition', 'rules', 'gate']);

/** Codes, ids and states are left alone, since a password that happens to be `waiting` must not change one. */
export function hideInProse(value: unknown, hide: Hide): unknown {
  return typeof value === 'string' ? hide(value) : hideUnder('', value, hide);
}

function hideUnder(key: string, value: unknown, hide: Hide): unknown {
  if (OUTSIDE_KEYS.has(key)) return hideInAll(value, hide);
  if (typeof value === 'string') return PROSE_KEYS.has(key) ? hide(value) : value;
  if (Array.isArray(value)) return value.map((item) => hideUnder(key, item, hide));
  if (!isRecord(value) || VERBATIM_KEYS.has(key)) return value;
  return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, hideUnder(inner, item, hide)]));
}

function hideInAll(value: unknown, hide: Hide): unknown {
  return JSON.parse(JSON.stringify(value ?? null), (_key, node: unknown) => hideInNode(node, hide)) ?? value;
}
