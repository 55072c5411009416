import { closest, distance } from 'fastest-levenshtein';
import { isMcpTool, normaliseName } from '../mcp/tool-name.ts';
import { BUILT_IN_TOOLS, canonicalToolName, findBuiltIn, POWERSHELL } from './built-in-catalogue.ts';

export interface Rule {
  /** As the user wrote it. */
  text: string;
  /** As Claude Code spells it; may hold `*`. */
  name: string;
  pattern: string | null;
}

const RULE_SHAPE = /^([^()]+)(?:\((.*)\))?$/s;
const EXAMPLES = 'Write a rule such as "Read", "Bash(git diff *)" or "mcp__inbox__*".';
/** A name this close to a built-in's is a typing slip; one further off may be a tool of another release. */
const SLIP_DISTANCE = 2;

const parsedLists = new WeakMap<readonly string[], readonly Rule[]>();

/** Every call reads each list several times. An edit of the rules makes new lists, so a list is parsed once. */
export function parseRules(list: readonly string[]): readonly Rule[] {
  const rules = parsedLists.get(list) ?? list.map(parseRule);
  parsedLists.set(list, rules);
  return rules;
}

/** For a rule that `ruleMistake` has passed. */
export function parseRule(text: string): Rule {
  const [, written = '', pattern] = RULE_SHAPE.exec(text.trim()) ?? [];
  const name = canonicalToolName(written.trim().split('*').map(normaliseName).join('*'));
  // `Bash(*)` says no more than `Bash`, so it must not outrank it.
  return { text, name, pattern: pattern === undefined || pattern.trim() === '*' ? null : pattern.trim() };
}

/** Why this rule could never match, or null. A rule that silently matches nothing would leave a tool open. */
export function ruleMistake(text: string): string | null {
  const quoted = JSON.stringify(text);
  if (!RULE_SHAPE.test(text.trim())) return `${quoted} is not a tool rule. ${EXAMPLES}`;
  const { name, pattern } = parseRule(text);
  if (pattern === '') return `${quoted} has an empty pattern. Write "${name}" for every call of the tool.`;
  const nameMistake = isMcpTool(name) || name.includes('*') ? null : builtInNameMistake(name);
  if (nameMistake !== null) return `${quoted} ${nameMistake}`;
  if (pattern !== null && findBuiltIn(name)?.subject === undefined) {
    return `${quoted} has a pattern, but ${name} takes none. Write "${name}".`;
  }
  return null;
}

function builtInNameMistake(name: string): string | null {
  if (findBuiltIn(name)) return null;
  // A stored rule may misspell PowerShell and must still load. The tool then stays off.
  const names = BUILT_IN_TOOLS.map((tool) => tool.name).filter((known) => known !== POWERSHELL);
  const nearest = names.find((known) => known.toLowerCase() === name.toLowerCase()) ?? closest(name, names);
  if (distance(name.toLowerCase(), nearest.toLowerCase()) <= SLIP_DISTANCE) {
    return `names no tool. Did you mean "${nearest}"?`;
  }
  if (/^[A-Z][A-Za-z]*$/.test(name)) return null;
  return `names no built-in tool. A server's tool is written "mcp__SERVER__${name}"; give each rule as an item of its own.`;
}
