import { isRecord, parseJsonTree, valueOf } from './json-tree.ts';
import { looksLikeServer } from './server-config.ts';

export interface PastedServer {
  name: string;
  /** In the form that Claude Code reads. Keys that it does not know are kept. */
  entry: Record<string, unknown>;
}

const TYPES: Record<string, string> = {
  local: 'stdio',
  remote: 'http',
  streamableHttp: 'http',
  streamable_http: 'http',
};

/** The servers in any client's configuration. Null where it cannot be parsed. */
export function fromJson(text: string): PastedServer[] | null {
  // A README often shows only the lines that go inside the braces.
  const root = [text, `{${text}\n}`].map(parseJsonTree).find(({ errors }) => errors.length === 0)?.root;
  return root ? serversIn(valueOf(root), null) : null;
}

/** Each client keeps its servers under other keys, so they are found by their shape. */
export function serversIn(value: unknown, key: string | null): PastedServer[] {
  if (!isRecord(value)) return [];
  if (looksLikeServer(value) || Array.isArray(value.command)) {
    const entry = translate(value);
    return [{ name: key ?? guessName(entry), entry }];
  }
  return Object.entries(value).flatMap(([name, inner]) => serversIn(inner, name));
}

function translate(foreign: Record<string, unknown>): Record<string, unknown> {
  const unified = JSON.stringify(foreign).replace(
    /\$\{(env|input):([\w-]+)\}/g,
    (_, source: string, name: string) => `\${${source === 'env' ? name : name.toUpperCase().replaceAll('-', '_')}}`,
  );
  const { type, serverUrl, httpUrl, environment, ...entry } = JSON.parse(unified) as Record<string, unknown>;
  if (Array.isArray(entry.command))
    Object.assign(entry, { command: entry.command[0] as unknown, args: entry.command.slice(1) });
  const env = entry.env ?? environment;
  if (isRecord(env)) entry.env = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, String(value)]));

  const url = entry.url ?? serverUrl ?? httpUrl;
  const written = typeof type === 'string' ? (TYPES[type] ?? type) : undefined;
  if (typeof url !== 'string') return written === undefined ? entry : { type: written, ...entry };
  return { type: written ?? transportOf(url), ...entry, url };
}

function transportOf(url: string): string {
  if (url.startsWith('ws')) return 'ws';
  return /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http';
}

function guessName({ url, command, args }: Record<string, unknown>): string {
  const words = [command, ...(Array.isArray(args) ? (args as unknown[]) : [])].map(String);
  const source =
    typeof url === 'string'
      ? (URL.parse(url)?.hostname.split('.').at(-2) ?? '')
      : (words.find((word) => /mcp|server/.test(word)) ?? words[0] ?? '');
  const pieces = source
    .replace(/(?<=.)@.*$|\.\w+$/, '')
    .split(/[/\\]/)
    .slice(-2);
  const names = pieces.map((piece) =>
    piece
      .split(/[^a-z\d]+/i)
      .filter((part) => /[a-z]/i.test(part) && !/^(mcp|server)$/.test(part))
      .join('-'),
  );
  return names.findLast((name) => name !== '') ?? 'server';
}
