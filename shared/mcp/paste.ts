import { parse } from 'unbash';
import { fail, ok, type Result } from '../problem.ts';
import { isRecord, isTooDeep, parseJsonTree, valueOf } from './json-tree.ts';
import { looksLikeServer } from './server-config.ts';

export interface PastedServer {
  name: string;
  /** In the form that Claude Code reads. Keys that it does not know are kept. */
  entry: Record<string, unknown>;
}

const REMEDY = 'Paste a JSON configuration, a `claude mcp add` line, a command or a URL.';
const FENCED = /```[\w-]*[ \t]*\r?\n(.*?)```/s;
const MAX_SNIPPET_CHARACTERS = 100_000;
const TYPES: Record<string, string> = {
  local: 'stdio',
  remote: 'http',
  streamableHttp: 'http',
  streamable_http: 'http',
};
/** A POSIX shell would drop its backslashes. */
const BARE_WINDOWS_PATH = /^([\w-]+=)?([A-Za-z]:|\.{1,2})\\[^"']*$/;
const VALUE_OPTIONS = /^(-[tesH]|--(transport|env|scope|header|client-id|callback-port))$/;

/** The servers in a snippet from a README or from another client's configuration. */
export function parsePaste(pasted: string): Result<PastedServer[]> {
  if (pasted.length > MAX_SNIPPET_CHARACTERS || isTooDeep(pasted)) {
    return fail('bad-snippet', 'This is too large to be a snippet.', REMEDY);
  }
  const text = (FENCED.exec(pasted)?.[1] ?? pasted).trim();
  const servers = /^([{"[]|\/[/*])/.test(text) ? fromJson(text) : fromCommandLine(text.replace(/^\$ /, ''));
  if (servers === null) return fail('bad-snippet', 'This cannot be parsed. Part of it may be missing.', REMEDY);
  return servers.length > 0 ? ok(servers) : fail('bad-snippet', 'There is no server in this.', REMEDY);
}

function fromJson(text: string): PastedServer[] | null {
  // A README often shows only the lines that go inside the braces.
  const root = [text, `{${text}\n}`].map(parseJsonTree).find(({ errors }) => errors.length === 0)?.root;
  return root ? serversIn(valueOf(root), null) : null;
}

/** Each client keeps its servers under other keys, so they are found by their shape. */
function serversIn(value: unknown, key: string | null): PastedServer[] {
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

function fromCommandLine(text: string): PastedServer[] | null {
  if (/^(https?|wss?):\/\/\S+$/.test(text)) return serversIn({ url: text }, null);
  // cmd continues a line with ^, and PowerShell with a backtick.
  const script = parse(text.replace(/(?:\\| [`^])\r?\n/g, (ending) => (ending.startsWith(' ') ? ' ' : '')));
  const command = script.commands[0]?.command;
  if (script.errors?.length || script.commands.length > 1) return null;
  if (command?.type !== 'Command' || !command.name) return [];

  const words = [command.name, ...command.args].map((word) =>
    (word.type === 'Word' && !BARE_WINDOWS_PATH.test(word.text) ? word.value : word.text).replace(
      /\$([A-Z_]\w*)/g,
      '${$1}',
    ),
  );
  const [program, group, verb, ...rest] = words;
  if (group === 'mcp' && verb === 'add') return fromAddCommand(rest);
  if (group === 'mcp' && verb === 'add-json') {
    const [name = '', json = ''] = splitOptions(rest).operands;
    return fromJson(json)?.map((server) => ({ ...server, name })) ?? null;
  }
  const env = command.prefix.flatMap((item) =>
    item.type === 'Assignment' && item.value.type === 'Word' ? [[item.name, item.value.value] as const] : [],
  );
  return serversIn(
    { command: program, args: words.slice(1), ...(env.length > 0 && { env: Object.fromEntries(env) }) },
    null,
  );
}

function fromAddCommand(words: string[]): PastedServer[] {
  const { options, operands } = splitOptions(words);
  const [name, target, ...args] = operands;
  if (name === undefined || target === undefined) return [];
  const valuesOf = (...flags: string[]): string[] =>
    options.filter(([flag]) => flags.includes(flag)).map(([, value]) => value);
  const pairs = (key: string, values: string[], separator: RegExp): object =>
    values.length === 0
      ? {}
      : {
          [key]: Object.fromEntries(
            values.map((pair) => [pair.split(separator, 1)[0] ?? '', pair.replace(/^[^=:]*[=:]\s*/, '')]),
          ),
        };

  const entry = /^\w+:\/\//.test(target)
    ? { type: valuesOf('-t', '--transport')[0], url: target, ...pairs('headers', valuesOf('-H', '--header'), /:/) }
    : { command: target, args, ...pairs('env', valuesOf('-e', '--env'), /=/) };
  return serversIn(entry, name);
}

function splitOptions(words: string[]): { options: [string, string][]; operands: string[] } {
  const options: [string, string][] = [];
  const operands: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [flag = '', ...inline] = word.split('=');
    if (word === '--') operands.push(...rest.splice(0));
    else if (VALUE_OPTIONS.test(flag))
      options.push([flag, inline.length > 0 ? inline.join('=') : (rest.shift() ?? '')]);
    else operands.push(word);
  }
  return { options, operands };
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
