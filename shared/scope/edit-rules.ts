import { isMcpTool, mcpToolPrefix } from '../mcp/tool-name.ts';
import { BUILT_IN_TOOLS } from './built-in-catalogue.ts';
import type { ToolView } from './overview.ts';
import { isMarkedReadOnly, patternRules, rulingByName } from './rule-precedence.ts';
import { parseRule } from './rule.ts';
import { DEFAULT_TOOL_RULES, VERDICTS, type ToolRules, type Verdict } from './tool-rules.ts';

export const PRESETS = [
  { id: 'mcp-only', label: 'MCP only', description: "Its servers' tools are allowed. Every built-in is off." },
  {
    id: 'read-only',
    label: 'Read only',
    description: 'It may read its folder and use read-only tools. The rest is off.',
  },
  { id: 'ask-first', label: 'Ask first', description: 'It may read its folder, and asks for the rest.' },
  { id: 'everything', label: 'Everything', description: 'Every tool is allowed.' },
] as const;

export type PresetId = (typeof PRESETS)[number]['id'];

/** Replaces every rule. The read-only marks are facts about tools, so they stay. */
export function applyPreset(rules: ToolRules, preset: PresetId, tools: ToolView[]): ToolRules {
  const empty = { allow: [], ask: [], off: [], readOnly: rules.readOnly };
  switch (preset) {
    case 'mcp-only':
      return { ...empty, default: 'off', allow: ['mcp__*'] };
    case 'read-only': {
      const hinted = tools.filter(({ name, hint }) => isMcpTool(name) && hint === 'read-only').map(({ name }) => name);
      return {
        ...empty,
        default: 'off',
        allow: [...new Set([...DEFAULT_TOOL_RULES.allow, ...hinted, ...rules.readOnly])],
      };
    }
    case 'ask-first':
      return { ...DEFAULT_TOOL_RULES, readOnly: rules.readOnly };
    case 'everything':
      return { ...empty, default: 'allow' };
  }
}

/** Tools that have run keep their verdict, and all else goes off. Nothing becomes more lenient. */
export function keepOnlyUsed(rules: ToolRules, tools: ToolView[]): ToolRules {
  const used = new Set(tools.filter(({ calls }) => calls > 0).map(({ name }) => name));
  const kept: ToolRules = { default: 'off', allow: [], ask: [], off: [], readOnly: rules.readOnly };
  for (const name of used) kept[rulingByName(rules, name).verdict].push(name);
  for (const { name, verdict, text } of patternRules(rules)) {
    // A path that is closed to one file tool is closed to its kin, so such a rule stays for their sake.
    const guardsKin =
      verdict !== 'allow' && BUILT_IN_TOOLS.some((tool) => tool.name === name && tool.subject?.kind === 'path');
    if (used.has(name)) kept[verdict].push(text);
    else if (guardsKin) kept.off.push(text);
  }
  return kept;
}

/** Files a tool's name or a pattern under one verdict, and takes it from the others. */
export function withRule(rules: ToolRules, rule: string, verdict: Verdict): ToolRules {
  const others = withoutRule(rules, rule);
  return { ...others, [verdict]: [...others[verdict], rule] };
}

export function withoutRule(rules: ToolRules, rule: string): ToolRules {
  const lists = VERDICTS.map((verdict) => [verdict, rules[verdict].filter((other) => !isSameRule(other, rule))]);
  return { ...rules, ...(Object.fromEntries(lists) as Record<Verdict, string[]>) };
}

/** What a tool's switch does. Off also drops the tool's patterns that would still let calls through. */
export function withToolVerdict(rules: ToolRules, tool: string, verdict: Verdict): ToolRules {
  const overruled = patternRules(rules).filter(
    (rule) => verdict === 'off' && rule.name === tool && rule.verdict !== 'off',
  );
  return overruled.reduce((rest, { text }) => withoutRule(rest, text), withRule(rules, tool, verdict));
}

export function withReadOnlyMark(rules: ToolRules, rule: string, isReadOnly: boolean): ToolRules {
  if (isReadOnly && isMarkedReadOnly(rules, rule)) return rules;
  const others = rules.readOnly.filter((other) => !isSameRule(other, rule));
  return { ...rules, readOnly: isReadOnly ? [...others, rule] : others };
}

/** Rules name tools by their server, so without this a rename would let an off tool fall to the default. */
export function withServerRenamed(rules: ToolRules, from: string, to: string): ToolRules {
  const [oldPrefix, newPrefix] = [mcpToolPrefix(from), mcpToolPrefix(to)];
  const rename = (rule: string): string => {
    const { name } = parseRule(rule);
    if (`${name}__` === oldPrefix) return `${newPrefix}*`;
    return name.startsWith(oldPrefix) ? newPrefix + name.slice(oldPrefix.length) : rule;
  };
  const { allow, ask, off, readOnly } = rules;
  return {
    ...rules,
    allow: allow.map(rename),
    ask: ask.map(rename),
    off: off.map(rename),
    readOnly: readOnly.map(rename),
  };
}

function isSameRule(a: string, b: string): boolean {
  const [first, second] = [parseRule(a), parseRule(b)];
  return first.name === second.name && first.pattern === second.pattern;
}
