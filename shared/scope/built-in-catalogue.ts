/** What the pattern in a rule such as `Bash(git diff *)` is matched against. */
export type PatternKind = 'command' | 'path' | 'url' | 'name';

export interface BuiltInTool {
  name: string;
  description: string;
  effect: 'reads' | 'writes' | 'runs-commands' | 'other';
  /** The input field that patterns apply to. A tool without one takes no pattern. */
  subject?: { kind: PatternKind; field: string };
}

const FILE = { kind: 'path', field: 'file_path' } as const;
const SEARCH_ROOT = { kind: 'path', field: 'path' } as const;
const COMMAND = { kind: 'command', field: 'command' } as const;

/** They touch nothing but the agent's own list of steps. */
export const TASK_LIST_TOOLS: readonly BuiltInTool[] = [
  { name: 'TaskCreate', description: 'Add a step to its own task list', effect: 'reads' },
  { name: 'TaskUpdate', description: 'Tick off or change a step of its task list', effect: 'reads' },
  { name: 'TaskList', description: 'Read its task list', effect: 'reads' },
  { name: 'TaskGet', description: 'Read one step of its task list', effect: 'reads' },
];

/**
 * Claude Code's shell on a Windows without Git Bash. Rules cannot read its syntax, so it takes no pattern, and it is
 * off unless a rule names it: a wildcard or the default would open a way around the rules for Bash.
 */
export const POWERSHELL = 'PowerShell';

/** The built-ins that an agent can be given, most used first. */
export const BUILT_IN_TOOLS: readonly BuiltInTool[] = [
  { name: 'Read', description: 'Read files', effect: 'reads', subject: FILE },
  { name: 'Glob', description: 'Find files by name', effect: 'reads', subject: SEARCH_ROOT },
  { name: 'Grep', description: 'Search the text of files', effect: 'reads', subject: SEARCH_ROOT },
  { name: 'Edit', description: 'Change files', effect: 'writes', subject: FILE },
  { name: 'Write', description: 'Create or replace files', effect: 'writes', subject: FILE },
  { name: 'Bash', description: 'Run shell commands', effect: 'runs-commands', subject: COMMAND },
  { name: POWERSHELL, description: 'Run any PowerShell command', effect: 'runs-commands' },
  {
    name: 'Agent',
    description: 'Start a subagent with this same scope',
    effect: 'other',
    subject: { kind: 'name', field: 'subagent_type' },
  },
  { name: 'WebFetch', description: 'Fetch a web page', effect: 'reads', subject: { kind: 'url', field: 'url' } },
  { name: 'WebSearch', description: 'Search the web', effect: 'reads' },
  { name: 'AskUserQuestion', description: 'Ask you a question and wait for the answer', effect: 'reads' },
  {
    name: 'Skill',
    description: 'Load a skill or a slash command',
    effect: 'reads',
    subject: { kind: 'name', field: 'skill' },
  },
  {
    name: 'NotebookEdit',
    description: 'Change Jupyter notebooks',
    effect: 'writes',
    subject: { kind: 'path', field: 'notebook_path' },
  },
  ...TASK_LIST_TOOLS,
  { name: 'TaskStop', description: 'Stop one of its background tasks', effect: 'other' },
  { name: 'ListAgents', description: 'List the agents that it can message', effect: 'reads' },
  { name: 'SendMessage', description: 'Message a subagent or another session', effect: 'other' },
  { name: 'Workflow', description: 'Run a script that directs many subagents', effect: 'other' },
  { name: 'ReportFindings', description: 'Report the findings of a code review', effect: 'reads' },
  { name: 'ListMcpResourcesTool', description: 'List the resources of its MCP servers', effect: 'reads' },
  { name: 'ReadMcpResourceTool', description: 'Read a resource of one of its MCP servers', effect: 'reads' },
  { name: 'ReadMcpResourceDirTool', description: 'List a folder of MCP resources', effect: 'reads' },
];

/** Loads the definitions of other tools and does nothing else, so no rule applies to it. */
export const TOOL_SEARCH = 'ToolSearch';

/** Tickwork owns the schedule and the working folder, and plan mode would outlast a clear. */
export const WITHHELD_TOOLS: readonly string[] = [
  'CronCreate',
  'CronDelete',
  'CronList',
  'ScheduleWakeup',
  'Monitor',
  'EnterPlanMode',
  'ExitPlanMode',
  'EnterWorktree',
  'ExitWorktree',
];

/** Claude Code lists the subagent tool as `Task`, and the model calls it as `Agent`. */
export function canonicalToolName(name: string): string {
  return name === 'Task' ? 'Agent' : name;
}

export function findBuiltIn(name: string): BuiltInTool | undefined {
  return BUILT_IN_TOOLS.find((tool) => tool.name === name);
}
