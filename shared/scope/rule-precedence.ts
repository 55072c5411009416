import { isMcpTool } from '../mcp/tool-name.ts';
import { POWERSHELL, TASK_LIST_TOOLS } from './built-in-catalogue.ts';
import { parseRules, type Rule } from './rule.ts';
import { VERDICTS, type ToolRules, type Verdict } from './tool-rules.ts';
import { matchesWildcard } from './wildcard.ts';

export interface Ruling {
  verdict: Verdict;
  /** As written; null where the default decided. */
  rule: string | null;
}

export interface PatternRule extends Rule {
  pattern: string;
  verdict: Verdict;
}

/** What holds for a tool where no argument pattern matches: exact name, then longest wildcard, then the default. */
export function rulingByName(rules: ToolRules, tool: string): Ruling {
  let best: Ruling = { verdict: defaultFor(rules, tool), rule: null };
  let bestRank = tool === POWERSHELL ? Infinity : -1;
  // VERDICTS runs from lenient to strict, so of two equal rules the stricter comes last and stays.
  for (const verdict of VERDICTS) {
    for (const rule of parseRules(rules[verdict])) {
      const rank = rule.pattern === null ? nameRank(rule.name, tool) : null;
      if (rank === null || rank < bestRank) continue;
      best = { verdict, rule: rule.text };
      bestRank = rank;
    }
  }
  return best;
}

/** Among patterns that all match a call, one yields to a narrower one. Of the rest, the strictest wins. */
export function rulingByPattern(matching: PatternRule[]): Ruling | null {
  const standing = matching.filter((rule) => !matching.some((other) => isNarrower(other.pattern, rule.pattern)));
  return strictest(standing.map(({ verdict, text }) => ({ verdict, rule: text })));
}

export function strictest<Item extends { verdict: Verdict }>(items: Item[]): Item | null {
  return items.toSorted((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict))[0] ?? null;
}

export function patternRules(rules: ToolRules): PatternRule[] {
  return VERDICTS.flatMap((verdict) => withPatterns(rules[verdict], verdict));
}

export function withPatterns(list: string[], verdict: Verdict): PatternRule[] {
  return parseRules(list).flatMap(({ pattern, ...rule }) => (pattern === null ? [] : { ...rule, pattern, verdict }));
}

export function isMarkedReadOnly(rules: ToolRules, tool: string): boolean {
  return parseRules(rules.readOnly).some((rule) => rule.pattern === null && nameRank(rule.name, tool) !== null);
}

/** Whether no call of this tool could run, so that the model need not see it. */
export function isWhollyOff(rules: ToolRules, tool: string): boolean {
  if (rulingByName(rules, tool).verdict !== 'off') return false;
  return !patternRules(rules).some((rule) => rule.name === tool && rule.verdict !== 'off');
}

function defaultFor(rules: ToolRules, tool: string): Verdict {
  if (tool === POWERSHELL) return 'off';
  // Nobody wants to be woken to approve a tick mark, so only a rule of their own makes these ask.
  return rules.default === 'ask' && TASK_LIST_TOOLS.some(({ name }) => name === tool) ? 'allow' : rules.default;
}

function nameRank(ruleName: string, tool: string): number | null {
  if (ruleName === tool) return Infinity;
  const isWholeServer = isMcpTool(ruleName) && !ruleName.includes('*') && ruleName.split('__').length === 2;
  const wildcard = isWholeServer ? `${ruleName}__*` : ruleName;
  return matchesWildcard(wildcard, tool) ? wildcard.replaceAll('*', '').length : null;
}

function isNarrower(pattern: string, than: string): boolean {
  return covers(than, pattern) && !covers(pattern, than);
}

function covers(wide: string, narrow: string): boolean {
  return commandForms(wide).some((form) => matchesWildcard(form, narrow.replace(/:\*$/, ' *')));
}

/** `git diff *` also means a bare `git diff`, and `git diff:*` is Claude Code's older spelling of it. */
export function commandForms(pattern: string): string[] {
  const stem = /^(.*)[ :]\*$/s.exec(pattern)?.[1];
  return stem === undefined ? [pattern] : [pattern, stem, `${stem} *`];
}
