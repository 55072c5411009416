import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { OwnQuestion } from '../../interfaces/calls.ts';

/** The reason with which Tickwork's own hook asks, in order to see a call again. */
export const RECHECK = 'Tickwork checks the call as the other hooks have left it.';

const groundsSchema = z.object({
  decision_reason: z.string().nullish(),
  decision_reason_type: z.string().nullish(),
  classifier_approvable: z.boolean().nullish(),
  requires_user_interaction: z.boolean().nullish(),
  matched_ask_rule: z.unknown().optional(),
  hook_asked: z.boolean().nullish(),
  hook_ask_reason: z.string().nullish(),
});

/** Null where the agent's rules may answer this `can_use_tool`. Grounds that are new to us go to a person. */
export function promptIn(request: unknown): OwnQuestion | null {
  const grounds = groundsSchema.parse(request);
  const type = grounds.decision_reason_type;
  const isRecheck = grounds.decision_reason === RECHECK;
  const hookReason = grounds.hook_ask_reason === RECHECK ? null : grounds.hook_ask_reason;
  // As for a write to `.git/hooks`, which the scope guards itself.
  const isMild = grounds.classifier_approvable === true || isRecheck;
  const byHook =
    (type === 'hook' && !isRecheck) || (grounds.hook_asked === true && grounds.hook_ask_reason !== RECHECK);
  const byRule = type === 'rule' || Boolean(grounds.matched_ask_rule);
  const byTool = grounds.requires_user_interaction === true;
  if (isMild && !byHook && !byRule && !byTool) return null;

  const warning = [isMild ? null : grounds.decision_reason, hookReason].filter(Boolean).join(' ');
  if (warning !== '') return { why: `Claude Code warns: ${stripVTControlCharacters(warning)}`, isWarning: true };
  if (byRule) return { why: "A rule under permissions.ask in Claude Code's settings asks for this.", isWarning: false };
  if (byHook) return { why: "A hook in Claude Code's settings asks for this.", isWarning: false };
  return { why: 'Claude Code needs a person to approve this call.', isWarning: false };
}
