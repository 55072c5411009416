import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { z } from 'zod';
import { checkSchema, untilSchema } from '../../../shared/agent/check.ts';
import { type AgentDefinition, definitionSchema } from '../../../shared/agent/definition.ts';
import { DEFAULT_TOOL_RULES } from '../../../shared/scope/tool-rules.ts';
import { everyKind } from '../../../shared/triggers/kinds/every.ts';
import { validate } from '../../../shared/validate.ts';
import { readAgentFile } from '../../core/app/read-agent-file.ts';
import { mcpFileProblem } from '../../core/files/mcp-file.ts';
import { CommandFailure, EXIT, mustAccept, wrongUsage } from '../failure.ts';
import { print } from '../terminal.ts';

export interface FolderOptions {
  prompt?: string;
  every?: string;
  check?: string;
  until?: string;
  allowAll?: true;
  noSandbox?: true;
  name?: string;
  clear?: AgentDefinition['clear'];
}

/** An agent that `run` was asked for. */
export interface Target {
  name: string;
  /** Its full path, where it was read from one. */
  agentFile?: string;
  /** `stored` is the agent that has this name already. */
  define: (stored: AgentDefinition | null) => AgentDefinition;
}

/** A mistyped path is refused before any supervisor starts. */
const LIKE_A_PATH = /[/\\]|\.jsonc?$/i;

export function readTargets(paths: string[], options: FolderOptions, env: NodeJS.ProcessEnv): Target[] {
  if (Object.keys(options).length > 0 && !paths.some(isFolder)) {
    const missing = paths.find((given) => !existsSync(given));
    if (missing !== undefined)
      throw wrongUsage(`The folder ${path.resolve(missing)} does not exist.`, 'Check the path, or create it.');
    throw wrongUsage(
      '--prompt, --every, --check, --until, --allow-all, --no-sandbox, --name and --clear apply to a folder, and none was given.',
      'Name one, as in `tickwork run . --prompt "…"`, or put these settings in the agent file.',
    );
  }
  const targets = paths.map((given) => {
    if (isFolder(given)) return folderTarget(given, options, env);
    return existsSync(given) || LIKE_A_PATH.test(given) ? fileTarget(given) : storedTarget(given);
  });
  const twice = targets.find(({ name }, index) => targets.findIndex((other) => other.name === name) < index);
  if (twice) throw wrongUsage(`Two of these agents are named "${twice.name}".`, 'Give each a name of its own.');
  return targets;
}

function storedTarget(name: string): Target {
  const define = (stored: AgentDefinition | null): AgentDefinition => {
    if (stored) return stored;
    throw wrongUsage(
      `${path.resolve(name)} does not exist, and no agent is named "${name}".`,
      'Check the path, or the names in `tickwork ls`.',
    );
  };
  return { name, define };
}

function fileTarget(file: string): Target {
  const definition = mustAccept(readAgentFile(file));
  checkServersFile(definition.folder);
  return { name: definition.name, agentFile: path.resolve(file), define: () => definition };
}

function folderTarget(given: string, options: FolderOptions, env: NodeJS.ProcessEnv): Target {
  const folder = path.resolve(given);
  const prompt = options.prompt ?? (env.TICK_PROMPT || undefined);
  const every = options.every ?? (env.INTERVAL || undefined);
  const { name = path.basename(folder), clear = 'every-tick', allowAll = false } = options;
  const checkedName = checked(definitionSchema.shape.name, name, '--name');
  if (prompt !== undefined) checked(definitionSchema.shape.prompt, prompt, '--prompt');
  if (every !== undefined) checked(everyKind.schema.shape.every, every, options.every ? '--every' : 'INTERVAL');
  const { check, until } = options;
  if (check !== undefined) checked(checkSchema.shape.command, check, '--check');
  if (until !== undefined) checked(untilSchema.shape.command, until, '--until');

  checkServersFile(folder);

  // What the command line cannot say, such as limits and a gate, stays as it was set in the window.
  const define = (stored: AgentDefinition | null): AgentDefinition => {
    const kept = stored && isSameFolder(stored.folder, folder) ? stored : null;
    if (prompt === undefined && !kept) {
      // The agent's own name, which a folder here happens to have too, as in a project laid out as pkg/pkg.
      if (stored?.name === given && Object.keys(options).length === 0) return stored;
      const remedy = 'Give one with --prompt "…" or in TICK_PROMPT. To run an agent file, name the file itself.';
      throw wrongUsage(`There is no tick prompt for ${folder}.`, remedy);
    }
    const tools = kept?.tools ?? DEFAULT_TOOL_RULES;
    // Without --allow-all, an earlier one is taken back.
    const otherwise = tools.default === 'allow' ? 'ask' : tools.default;
    if (kept) tellOfResets(kept, options);
    // The goal of an earlier prompt would end this one before it began.
    const losesGoal = until === undefined && prompt !== undefined && kept?.until && kept.prompt !== prompt;
    if (losesGoal) print(`${name} has a new prompt, and so no longer a goal. To give it one, run it with --until.`);
    return definitionSchema.parse({
      ...kept,
      name,
      folder,
      clear,
      // Without --no-sandbox, an earlier one is taken back too.
      sandbox: options.noSandbox ? false : (kept?.sandbox ?? true) || true,
      tools: { ...tools, default: allowAll ? 'allow' : otherwise },
      ...(check !== undefined && { check: { ...kept?.check, command: check } }),
      ...(until !== undefined && { until: { ...kept?.until, command: until } }),
      ...(losesGoal && { until: null }),
      ...(prompt !== undefined && { prompt, promptFile: null }),
      ...(every !== undefined && { triggers: [{ every }, ...(kept?.triggers.filter((t) => !('every' in t)) ?? [])] }),
    });
  };
  return { name: checkedName, define };
}

/** The person may have meant the stored agent, which by default has its folder's name. */
function tellOfResets({ name, tools, clear, sandbox }: AgentDefinition, options: FolderOptions): void {
  if (sandbox === false && !options.noSandbox)
    print(`${name} ran without a sandbox, and now has one. To go on without, run it with --no-sandbox.`);
  if (tools.default === 'allow' && !options.allowAll)
    print(`${name} ran every tool without asking, and now asks. To keep that, run it with --allow-all.`);
  if (clear !== 'every-tick' && !options.clear)
    print(`${name} now clears after every tick. To keep its conversation as before, run it with --clear ${clear}.`);
}

/** The supervisor would hold the agent until the file is mended, and the person is still here to be told. */
function checkServersFile(folder: string): void {
  const problem = mcpFileProblem(folder);
  if (problem) throw new CommandFailure(problem, EXIT.usage);
}

function checked<Value>(schema: z.ZodType<Value>, value: string, source: string): Value {
  const result = validate(schema, value);
  if (result.ok) return result.value;
  throw wrongUsage(`${source}: ${result.problem.cause}`, result.problem.remedy);
}

function isFolder(given: string): boolean {
  return existsSync(given) && statSync(given).isDirectory();
}

function isSameFolder(a: string, b: string): boolean {
  // The native one also settles the case of each name, where the disk ignores it.
  return existsSync(a) && realpathSync.native(a) === realpathSync.native(b);
}
