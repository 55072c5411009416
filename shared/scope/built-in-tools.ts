import { BUILT_IN_TOOLS, TOOL_SEARCH } from './built-in-catalogue.ts';
import { isWhollyOff } from './rule-precedence.ts';
import type { ToolRules } from './tool-rules.ts';

/** The value of `--tools`. Write stays even when off, because every agent may write the control files. */
export function builtInsToOffer(rules: ToolRules): string[] {
  const offered = BUILT_IN_TOOLS.filter(({ name }) => name === 'Write' || !isWhollyOff(rules, name));
  return [...offered.map(({ name }) => name), TOOL_SEARCH];
}
