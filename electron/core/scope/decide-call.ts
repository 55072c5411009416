import { mcpToolPrefix, normaliseName, OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import {
  canonicalToolName,
  findBuiltIn,
  TOOL_SEARCH,
  WITHHELD_TOOLS,
} from '../../../shared/scope/built-in-catalogue.ts';
import {
  isMarkedReadOnly,
  patternRules,
  rulingByName,
  rulingByPattern,
  withPatterns,
  type PatternRule,
} from '../../../shared/scope/rule-precedence.ts';
import type { ToolRules } from '../../../shared/scope/tool-rules.ts';
import { matchesWildcard } from '../../../shared/scope/wildcard.ts';
import { explain, textField, type CallContext, type Decision, type ToolCall } from './call.ts';
import { decideCommand } from './decide-command.ts';
import { decidePath } from './decide-path.ts';
import { matchesUrl } from './url-pattern.ts';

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
  return { ...decision, readOnly: decision.readOnly || onlyReads };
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
      const narrowest = url?.hostname ? `domain:${url.hostname}` : null;
      return decideByValue(tool, rules, (pattern) => url !== null && matchesUrl(pattern, url), narrowest);
    }
    case 'name':
      return decideByValue(
        tool,
        rules,
        (pattern) => matchesWildcard(pattern, value),
        /^[\w:.-]+$/.test(value) ? value : null,
      );
    case undefined:
      return decideByValue(tool, rules, () => false, null);
  }
}

function decideByValue(
  tool: string,
  rules: ToolRules,
  matches: (pattern: string) => boolean,
  narrowestPattern: string | null,
): Decision {
  const applies = (rule: PatternRule): boolean => rule.name === tool && matches(rule.pattern);
  const ruling = rulingByPattern(patternRules(rules).filter(applies)) ?? rulingByName(rules, tool);
  return {
    verdict: ruling.verdict,
    why: explain(tool, ruling),
    readOnly: withPatterns(rules.readOnly, 'allow').some(applies),
    alwaysRules: [narrowestPattern === null ? tool : `${tool}(${narrowestPattern})`],
  };
}
