import { hideInNode } from '../mcp/hide-in-json.ts';
import { secretsIn, secretsInArgument } from '../mcp/secrets.ts';
import { type AgentDefinition, definitionSchema } from './definition.ts';

export interface AgentExport {
  file: AgentDefinition;
  /** Where a secret was taken out: `env.API_TOKEN`, `gate`. */
  leftOut: string[];
}

/** A quoted string or a bare word, with any `NAME=` before it. Enough to find a secret, though not to run a command. */
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
/** A mask would break these names and paths, and `env` has a rule of its own. A new key is masked unless it is here. */
const UNMASKED_KEYS = new Set<keyof AgentDefinition>([
  'name',
  'folder',
  'promptFile',
  'triggers',
  'activeHours',
  'clear',
  'optionalServers',
  'limits',
  'model',
  'fallbackModel',
  'keepWarm',
  'envFile',
  'env',
]);
const MASKED_KEYS = definitionSchema.keyof().options.filter((key) => !UNMASKED_KEYS.has(key));

/** What looks like a secret in the definition itself. */
export function secretsWrittenIn(definition: AgentDefinition): string[] {
  const { env, gate, check, until, worktree, tools, prompt, openingPrompt } = definition;
  const commands = [
    gate && 'command' in gate ? gate.command : '',
    check?.command ?? '',
    until?.command ?? '',
    typeof worktree === 'object' ? (worktree.setup ?? '') : '',
    ...stringsIn(tools).map(([, rule]) => rule.replace(/^\w+\((.*)\)$/s, '$1')),
  ];
  return [
    ...Object.entries(env).flatMap(([name, value]) => secretsIn(name, value)),
    ...commands.flatMap(secretsInCommand),
    ...stringsIn(gate && 'tool' in gate ? gate.arguments : {}).flatMap(([name, value]) =>
      secretsInArgument(value, `--${name}`),
    ),
    // In prose only a well-known shape of token gives a secret away.
    ...`${prompt} ${openingPrompt ?? ''}`.split(/[^\w-]+/).flatMap((word) => secretsInArgument(word, '')),
  ];
}

/** A variable with a secret is dropped, so that an env file can supply it. Elsewhere `hide` masks it. */
export function exportDefinition(definition: AgentDefinition, hide: (text: string) => string): AgentExport {
  const hideIn = (key: string, value: unknown): unknown => {
    if (typeof value === 'string') return hide(value);
    // Only the arguments of a gate have keys that a person chose.
    return key === 'arguments' ? JSON.parse(JSON.stringify(value), (_key, inner) => hideInNode(inner, hide)) : value;
  };
  const masked = MASKED_KEYS.flatMap((key) => {
    const json = JSON.stringify(definition[key], hideIn);
    return json === JSON.stringify(definition[key]) ? [] : [[key, JSON.parse(json) as unknown] as const];
  });
  const { kept = [], dropped = [] } = Object.groupBy(Object.entries(definition.env), ([name, value]) =>
    secretsIn(name, value).length === 0 && hide(value) === value ? 'kept' : 'dropped',
  );
  return {
    file: { ...definition, ...Object.fromEntries(masked), env: Object.fromEntries(kept) },
    leftOut: [...dropped.map(([name]) => `env.${name}`), ...masked.map(([key]) => key)],
  };
}

function secretsInCommand(command: string): string[] {
  const words = (command.match(SHELL_WORD) ?? []).map((word) => word.replaceAll(/["']/g, ''));
  // A `$NAME` is where a secret should be, and is none itself.
  return words
    .flatMap((word, index) => secretsInArgument(word, words[index - 1] ?? ''))
    .filter((secret) => !secret.startsWith('$'));
}

/** Each string at any depth, with its key. */
function stringsIn(value: unknown, key = ''): [string, string][] {
  if (typeof value === 'string') return [[key, value]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([innerKey, inner]) => stringsIn(inner, innerKey));
}
