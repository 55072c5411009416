import { parse } from 'unbash';
import { fromJson, type PastedServer, serversIn } from './paste-json.ts';

/** A POSIX shell would drop its backslashes. */
const BARE_WINDOWS_PATH = /^([\w-]+=)?([A-Za-z]:|\.{1,2})\\[^"']*$/;
const VALUE_OPTIONS = /^(-[tesH]|--(transport|env|scope|header|client-id|callback-port))$/;
/** These options take any number of values. Their shape tells them from a name or a command that follows. */
const FURTHER_VALUES = [
  { flags: ['-e', '--env'], shape: /^\w+=/ },
  { flags: ['-H', '--header'], shape: /^[\w-]+:(?![/\\])/ },
];

/** The server in a `claude mcp add` line, a bare command or a URL. Null where it cannot be parsed. */
export function fromCommandLine(text: string): PastedServer[] | null {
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
    const further = FURTHER_VALUES.find(({ flags }) => flags.includes(flag));
    while (further?.shape.test(rest[0] ?? '')) options.push([flag, rest.shift() ?? '']);
  }
  return { options, operands };
}
