import { nearest } from '../explain-issues.ts';
import { isMcpTool, mcpToolName, OWN_SERVER } from '../mcp/tool-name.ts';
import type { ScopeOverview } from '../scope/overview.ts';
import { isWhollyOff } from '../scope/rule-precedence.ts';

export const OWN_TOOL_NAMES = ['task_done', 'notify', 'save_notes', 'read_event'];

export interface PromptTool {
  /** As rules name it. */
  name: string;
  /** As a prompt usually does. */
  label: string;
  source: string;
  isOff: boolean;
}

export interface Toolbox {
  tools: PromptTool[];
  /** False while a server has not listed its tools, so that no name can be called unknown. */
  isComplete: boolean;
}

export interface Mention {
  from: number;
  to: number;
  /** Null for a tool that the agent can call. */
  warning: string | null;
}

const WORD = /(?<![\w./-])[A-Za-z]\w*(?:-\w+)*(?![\w/-]|\.\w)/g;
/** Enough of the text before a word to hold the start of its clause. */
const LOOK_BACK = 60;
const CALLED = /\b(?:call|calling|invoke|use|using)\s+(?:the\s+)?`?$/i;
const FORBIDDEN = /\b(?:never|not|don['’]t|avoid|without)\b[^.;,\n]*$/i;
const ACTION =
  /^\s*\/|`|\b(?:call|run|read|open|list|fetch|search|find|look (?:at|in|for)|write|edit|fix|answer|reply|send|review|summari[sz]e|update|create|add|remove|rename|tidy|clean up|refactor|build|implement|upgrade|migrate|translate|for each)\b/i;

export function toolboxOf({ rules, servers, builtIns }: ScopeOverview): Toolbox {
  const inUse = servers.filter(({ state }) => state !== 'disabled');
  const sources = [...inUse, { name: 'built in', tools: builtIns }];
  const own = OWN_TOOL_NAMES.map((label) => ({ name: mcpToolName(OWN_SERVER, label), label, source: 'Tickwork' }));
  return {
    tools: [
      ...sources.flatMap(({ name: source, tools }) =>
        tools.map(({ name, label }) => ({ name, label, source, isOff: isWhollyOff(rules, name) })),
      ),
      ...own.map((tool) => ({ ...tool, isOff: false })),
    ],
    isComplete: inUse.every(({ tools, state }) => tools.length > 0 || state === 'connected'),
  };
}

/** Where the prompt names a tool. `Read` and `notify` are also plain words, so those count only where they are called. */
export function mentionsIn(prompt: string, { tools, isComplete }: Toolbox): Mention[] {
  const labels = tools.map(({ label }) => label);
  return [...prompt.matchAll(WORD)].flatMap(({ 0: word, index: from }): Mention[] => {
    const before = prompt.slice(Math.max(0, from - LOOK_BACK), from);
    const named = tools.filter(({ name, label }) => word === label || word === name);
    const isCalled = CALLED.test(before);
    const mention = (warning: string | null): Mention[] => [
      { from, to: from + word.length, warning: FORBIDDEN.test(before) ? null : warning },
    ];
    if (named.length > 0) {
      if (/^[A-Z]?[a-z]+$/.test(word) && !isCalled && !before.endsWith('`')) return [];
      return mention(named.every(({ isOff }) => isOff) ? `${word} is off, so the agent cannot call it.` : null);
    }
    if (!isComplete || !(isMcpTool(word) || (isCalled && /^[a-z][a-z\d]*_/.test(word)))) return [];
    const meant = nearest(word, isMcpTool(word) ? tools.map(({ name }) => name) : labels) ?? '';
    return mention(`This agent has no tool named ${word}. The nearest is ${meant}.`);
  });
}

/** A guess from English verbs, so a prompt in another script gets the benefit of the doubt. */
export function namesNoAction(prompt: string, mentions: Mention[]): boolean {
  return prompt.trim() !== '' && mentions.length === 0 && !ACTION.test(prompt) && !/(?![a-z])\p{L}/iu.test(prompt);
}
