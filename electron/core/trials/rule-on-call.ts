import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { TrialCall } from '../../../shared/api/trials.ts';
import { isMcpTool, mcpToolPrefix, OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import type { Walls } from '../../../shared/sandbox/walls.ts';
import {
  canonicalToolName,
  findBuiltIn,
  TASK_LIST_TOOLS,
  TOOL_SEARCH,
} from '../../../shared/scope/built-in-catalogue.ts';
import { NO_OWN_FOLDERS } from '../../../shared/scope/own-folders.ts';
import { absolutePath, isInside, realPath } from '../files/real-path.ts';
import type { PendingCall } from '../interfaces/calls.ts';
import { type Decision, textField } from '../permissions/call.ts';
import { decideCall } from '../permissions/decide-call.ts';
import { wallBefore } from '../permissions/file-walls.ts';
import { globRoot } from '../permissions/path-pattern.ts';
import type { PathMap } from './path-map.ts';
import type { RecordedCalls } from './recorded-calls.ts';

export interface RulingContext {
  definition: Pick<AgentDefinition, 'tools' | 'envFile' | 'promptFile'>;
  /** The real one, of which the agent's rules speak. */
  folder: string;
  walls: Walls;
  hasSandbox: boolean;
  paths: PathMap;
  record: Pick<RecordedCalls, 'has'>;
  readOnlyMcpTools: ReadonlySet<string>;
}

export type Ruling =
  | { answer: 'refused'; why: string }
  | (Pick<Decision, 'readOnly'> & {
      answer: Exclude<TrialCall['answer'], 'refused'>;
      input: PendingCall['input'];
      needsApproval: boolean;
    });

/** Besides commands and file tools, those that reach nothing outside the child. Any other is only answered. */
const CONTAINED = [
  TOOL_SEARCH,
  'Agent',
  'Skill',
  'TaskStop',
  'ReportFindings',
  ...TASK_LIST_TOOLS.map(({ name }) => name),
];

/** The agent's rules hold as they do live, but nobody is asked: a call that can harm nothing goes ahead, marked. */
export function ruleOnCall(call: Omit<PendingCall, 'id'>, context: RulingContext): Ruling {
  const { paths, record } = context;
  const tool = canonicalToolName(call.tool);
  const decision = decideAsLive(call, context);
  if (decision.verdict === 'off') return { answer: 'refused', why: decision.why };
  const input = paths.toCopy(decision.updatedInput ?? call.input);
  const passed = { input, readOnly: decision.readOnly, needsApproval: decision.verdict === 'ask' };
  const builtIn = findBuiltIn(tool);

  if (builtIn?.effect === 'runs-commands') {
    return context.hasSandbox
      ? { ...passed, answer: 'ran' }
      : { answer: 'refused', why: 'A trial runs commands only in a sandbox, and this machine has none.' };
  }
  if (builtIn?.subject?.kind === 'path') {
    const { field } = builtIn.subject;
    const why = whyNotFile({ ...call, input }, field, context);
    if (why !== null) return { answer: 'refused', why };
    // Where files keep their text, so must an edit of them.
    const keepsText = builtIn.effect === 'writes' && paths.inFiles.length === 0;
    return { ...passed, answer: 'ran', ...(keepsText && { input: { ...call.input, [field]: input[field] } }) };
  }
  // Those two kinds of subagent work in a worktree or on another machine.
  if (tool === 'Agent' && input.isolation !== undefined)
    return { answer: 'refused', why: 'In a trial, a subagent works in the same folder.' };
  if (CONTAINED.includes(tool) || tool.startsWith(mcpToolPrefix(OWN_SERVER))) return { ...passed, answer: 'ran' };
  return { ...passed, input: isMcpTool(tool) ? call.input : input, answer: record.has(call) ? 'record' : 'stand-in' };
}

function decideAsLive({ tool, input, cwd, ownFolders }: Omit<PendingCall, 'id'>, context: RulingContext): Decision {
  const { definition, folder, paths, readOnlyMcpTools } = context;
  const { tools: rules, envFile, promptFile } = definition;
  return decideCall(
    { tool, input: paths.toReal(input) },
    {
      rules,
      folder,
      cwd: paths.toReal(cwd ?? folder),
      envFile,
      promptFile,
      ownFolders: { ...(ownFolders ?? NO_OWN_FOLDERS), autoMemory: [] },
      readOnlyMcpTools,
    },
  );
}

/** A file tool runs outside the sandbox, so where its path really leads is held against the same walls here. */
function whyNotFile(call: Omit<PendingCall, 'id'>, field: string, context: RulingContext): string | null {
  const { tool, input, cwd, ownFolders } = call;
  const { walls, record } = context;
  const given = absolutePath(textField(input, field), cwd ?? walls.folder);
  const real = realPath(tool === 'Glob' ? globRoot(given, textField(input, 'pattern')) : given);
  const writes = findBuiltIn(tool)?.effect === 'writes';
  if (!writes && ownFolders?.output.some((own) => isInside(realPath(own), real))) return null;
  const wall = wallBefore(tool, real, walls);
  if (wall !== null) return `A trial allows no ${tool} of ${real}, which ${wall}.`;

  const behindLinks = { ...call, input: { ...input, [field]: realPath(given) } };
  const [refusal] = [call, behindLinks]
    .map((each) => decideAsLive(each, context))
    // What is read goes to the model, and that cannot be taken back.
    .filter(({ verdict }) => verdict === 'off' || (verdict === 'ask' && !writes && !record.has(call)));
  if (refusal === undefined) return null;
  return refusal.verdict === 'off' ? refusal.why : `${refusal.why} Nobody is asked in a trial.`;
}
