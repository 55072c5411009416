import { mcpToolPrefix, normaliseName, OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import {
  canonicalToolName,
  findBuiltIn,
  TOOL_SEARCH,
  WITHHELD_TOOLS,
} from '../../../shared/scope/built-in-catalogue.ts';
import { withRule } from '../../../shared/scope/edit-rules.ts';
import {
  isMarkedReadOnly,
  type PatternRule,
  patternRules,
  rulingByName,
  rulingByPattern,
  withPatterns,
} from '../../../shared/scope/rule-precedence.ts';
import type { ToolRules } from '../../../shared/scope/tool-rules.ts';
import { escapeWildcards, matchesWildcard } from '../../../shared/scope/wildcard.ts';
import { type CallContext, type Decision, explain, textField, type ToolCall } from './call.ts';
import { decideCommand } from './decide-command.ts';
import { decidePath } from './decide-path.ts';
import { matchesUrl, mayMeanUrl } from './url-pattern.ts';

/** What Claude Code starts when a call names no kind. */
const DEFAULT_SUBAGENT = 'general-purpose';

/** The one place where scope is decided. */
export function decideCall(call: ToolCall, context: CallContext): Decision {
  const tool = canonicalToolName(normaliseName(call.tool));
  if (tool === TOOL_SEARCH || tool.startsWith(mcpToolPrefix(OWN_SERVER))) {
    return { verdict: 'allow', why: `${tool} is always allowed.`, readOnly: true, alwaysRules: [] };
  }
  if (WITHHELD_TOOLS.includes(tool)) {
    return { verdict: 'off', why: `${tool} is not available under Tickwork.`, readOnly: false, alwaysRules: [] };
  }

  const decision = decideByInput({ tool, input: call.input }, context);
  const onlyReads =
    findBuiltIn(tool)?.effect === 'reads' ||
    context.readOnlyMcpTools.has(tool) ||
    isMarkedReadOnly(context.rules, tool);
  const isSettledBySaving =
    decision.verdict === 'ask' && wouldAllow(decision.alwaysRules, { tool, input: call.input }, context);
  return {
    ...decision,
    readOnly: decision.readOnly || onlyReads,
    alwaysRules: isSettledBySaving ? decision.alwaysRules : [],
  };
}

/** A rule that a stricter one would overrule must not be offered: it would allow other calls, and ask for this one again. */
function wouldAllow(saved: string[], call: ToolCall, context: CallContext): boolean {
  const rules = saved.reduce((others, rule) => withRule(others, rule, 'allow'), context.rules);
  return saved.length > 0 && decideByInput(call, { ...context, rules }).verdict === 'allow';
}

function decideByInput({ tool, input }: ToolCall, context: CallContext): Decision {
  const { rules } = context;
  const subject = findBuiltIn(tool)?.subject;
  const value = subject ? textField(input, subject.field) : '';
  switch (subject?.kind) {
    case 'command':
      return decideCommand(value, context);
    case 'path':
      return decidePath({ tool, input }, value, context);
    case 'url': {
      const url = URL.parse(value);
      const narrowest = url?.host ? `${tool}(domain:${escapeWildcards(url.host)})` : null;
      const matches = ({ pattern, verdict }: PatternRule): boolean =>
        url !== null && (verdict === 'allow' ? matchesUrl : mayMeanUrl)(pattern, url);
      return decideByValue(tool, rules, matches, narrowest);
    }
    case 'name': {
      const name = tool === 'Agent' && value.trim() === '' ? DEFAULT_SUBAGENT : value;
      const matches = ({ pattern, verdict }: PatternRule): boolean =>
        verdict === 'allow' ? matchesWildcard(pattern, name) : matchesWildcard(foldName(pattern), foldName(name));
      return decideByValue(tool, rules, matches, /^[\w:.-]+$/.test(name) ? `${tool}(${name})` : null);
    }
    case undefined:
      return decideByValue(tool, rules, () => false, tool);
  }
}

/** Claude Code finds a subagent whatever the case, and whatever stands between the words of its name. */
function foldName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Pd}_]/gu, '');
}

function decideByValue(
  tool: string,
  rules: ToolRules,
  matches: (rule: PatternRule) => boolean,
  narrowestRule: string | null,
): Decision {
  const applies = (rule: PatternRule): boolean => rule.name === tool && matches(rule);
  const ruling = rulingByPattern(patternRules(rules).filter(applies)) ?? rulingByName(rules, tool);
  return {
    verdict: ruling.verdict,
    why: explain(tool, ruling),
    readOnly: withPatterns(rules.readOnly, 'allow').some(applies),
    alwaysRules: narrowestRule === null ? [] : [narrowestRule],
  };
}
