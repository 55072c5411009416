import { type Diagnostic, diagnosticAt, MAX_DIAGNOSTICS } from '../../../shared/mcp/diagnostic.ts';
import { nodeAt, stringsIn } from '../../../shared/mcp/json-tree.ts';
import type { ServerEntry } from '../../../shared/mcp/parse-file.ts';
import { type ServerConfig, VARIABLE } from '../../../shared/mcp/server-config.ts';
import { nameIn } from '../files/env-file.ts';

export interface VariableContext {
  folder: string;
  env: Record<string, string>;
}

interface Expansion {
  text: string;
  used: [name: string, value: string][];
  unset: string[];
}

/** Files that come from a plugin or an editor name the folder they stand in by these. */
const FOLDER_VARIABLES = ['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'workspaceFolder'];
const EXPANDED_PATHS = [['command'], ['args'], ['env'], ['cwd'], ['url'], ['headers'], ['oauth', 'clientSecret']];

/** The entry with its variables filled, and the values that went into it. */
export function expandServer(
  written: ServerConfig,
  context: VariableContext,
): { config: ServerConfig; variables: Map<string, string> } {
  const variables = new Map<string, string>();
  const fill = (value: string): string => {
    const { text, used } = expand(value, context);
    for (const [name, filled] of used) variables.set(name, filled);
    return text;
  };

  const config = { ...written };
  if (config.args) config.args = config.args.map(fill);
  for (const field of ['command', 'cwd', 'url'] as const) {
    if (config[field] !== undefined) config[field] = fill(config[field]);
  }
  for (const field of ['env', 'headers'] as const) {
    const entries = config[field] && Object.entries(config[field]);
    if (entries) config[field] = Object.fromEntries(entries.map(([name, value]) => [name, fill(value)]));
  }
  if (typeof config.oauth?.clientSecret === 'string')
    config.oauth = { ...config.oauth, clientSecret: fill(config.oauth.clientSecret) };
  return { config, variables };
}

/** Claude Code would hand such a server the literal text `${NAME}`. */
export function unsetVariables(
  entry: ServerEntry,
  fileText: string,
  context: VariableContext,
): (Diagnostic & { variable: string })[] {
  const unset = EXPANDED_PATHS.flatMap((path) => stringsIn(nodeAt(entry.node, path))).flatMap((node) =>
    [...new Set(expand(String(node.value), context).unset)].map((variable) => ({ node, variable })),
  );
  return unset.slice(0, MAX_DIAGNOSTICS).map(({ node, variable }) => ({
    variable,
    ...diagnosticAt(fileText, node, {
      severity: 'error',
      server: entry.name,
      code: 'unset-variable',
      cause: `${variable} is not set for this agent.`,
      remedy: `Set it in the agent's env file or its env, or write \${${variable}:-} if it may be empty.`,
    }),
  }));
}

function expand(source: string, context: VariableContext): Expansion {
  const found: Omit<Expansion, 'text'> = { used: [], unset: [] };
  const fill = (text: string): string =>
    text.replace(VARIABLE, (whole, name: string, fallback: string | undefined) => {
      // An empty value counts as set, as it does for Claude Code and unlike in a shell.
      const key = nameIn(context.env, name);
      const value = Object.hasOwn(context.env, key) ? context.env[key] : undefined;
      if (value !== undefined) {
        found.used.push([name, value]);
        return value;
      }
      if (fallback !== undefined) return fill(fallback);
      if (FOLDER_VARIABLES.includes(name)) return context.folder;
      found.unset.push(name);
      return whole;
    });
  return { text: fill(source), ...found };
}
