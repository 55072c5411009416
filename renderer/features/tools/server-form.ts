import type { McpEdit } from '../../../shared/mcp/edit-file.ts';
import { isRecord } from '../../../shared/mcp/json-tree.ts';
import type { ServerEntry } from '../../../shared/mcp/parse-file.ts';
import type { TRANSPORTS } from '../../../shared/mcp/server-config.ts';

export type Transport = (typeof TRANSPORTS)[number];
export type Pair = [name: string, value: string];

/** A server as its form holds it. */
export interface ServerValues {
  name: string;
  type: Transport;
  command: string;
  /** One on each line. */
  args: string;
  cwd: string;
  env: Pair[];
  url: string;
  headers: Pair[];
}

export type ServerErrors = Partial<Record<keyof ServerValues, string>>;

const LOCAL_KEYS = ['command', 'args', 'cwd', 'env'] as const;
const REMOTE_KEYS = ['url', 'headers'] as const;

export function valuesOfServer(entry: ServerEntry | undefined): ServerValues {
  const { type, command, args = [], cwd = '', env = {}, url, headers = {} } = entry?.config ?? {};
  return {
    name: entry?.name ?? '',
    type: type ?? (command === undefined && url !== undefined ? 'http' : 'stdio'),
    command: command ?? '',
    args: args.join('\n'),
    cwd,
    env: Object.entries(env),
    url: url ?? '',
    headers: Object.entries(headers),
  };
}

export function mistakesIn(values: ServerValues): ServerErrors {
  const isLocal = values.type === 'stdio';
  const pairsKey = isLocal ? 'env' : 'headers';
  const names = values[pairsKey].filter((pair) => pair.join('') !== '').map(([name]) => name.trim());
  const errors: ServerErrors = {};
  if (values.name.trim() === '') errors.name = 'Give the server a name.';
  if (isLocal && values.command.trim() === '') errors.command = 'Name the program that starts it, such as npx.';
  if (!isLocal && values.url.trim() === '') errors.url = 'Give its address, such as https://example.com/mcp.';
  if (names.includes('')) errors[pairsKey] = 'A value has no name. Name it, or remove it.';
  else if (new Set(names).size < names.length) errors[pairsKey] = 'A name is there twice. Remove one of them.';
  return errors;
}

/** Only the fields that were changed are written, so that all else in the entry stays as it is. */
export function editsFor(values: ServerValues, entry: ServerEntry | undefined): McpEdit[] {
  const before = valuesOfServer(entry);
  const isLocal = values.type === 'stdio';
  const written: Record<string, unknown> = isRecord(entry?.written) ? { ...entry.written } : {};
  if (values.type !== before.type || (!isLocal && written.type === undefined)) written.type = values.type;
  if (isLocal !== (before.type === 'stdio')) {
    for (const key of isLocal ? REMOTE_KEYS : LOCAL_KEYS) written[key] = undefined;
  }
  for (const key of isLocal ? LOCAL_KEYS : REMOTE_KEYS) {
    if (JSON.stringify(values[key]) !== JSON.stringify(before[key])) written[key] = readField(values, key);
  }

  const name = values.name === entry?.name ? values.name : values.name.trim();
  if (!entry) return [{ type: 'add', name, entry: written }];
  return [
    { type: 'set', name: entry.name, entry: written },
    { type: 'rename', name: entry.name, to: name },
  ];
}

/** Undefined takes the key out. */
function readField(values: ServerValues, key: (typeof LOCAL_KEYS | typeof REMOTE_KEYS)[number]): unknown {
  const typed = values[key];
  if (typeof typed !== 'string') {
    const pairs = typed.map(([name, value]): Pair => [name.trim(), value]).filter(([name]) => name !== '');
    return pairs.length === 0 ? undefined : Object.fromEntries(pairs);
  }
  if (typed.trim() === '') return undefined;
  return key === 'args' ? typed.split('\n').filter((line) => line.trim() !== '') : typed.trim();
}
