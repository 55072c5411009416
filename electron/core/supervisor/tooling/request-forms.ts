import { randomUUID } from 'node:crypto';
import type { Approval } from '../../../../shared/approval.ts';
import { durationMs } from '../../../../shared/duration.ts';
import type { EventOf } from '../../../../shared/events.ts';
import { findBuiltIn } from '../../../../shared/scope/built-in-catalogue.ts';
import { shortToolName } from '../../../../shared/short-tool-name.ts';
import type { PendingCall } from '../../claude/callbacks.ts';
import type { ClaudePrompt } from '../../claude/claude-prompt.ts';
import type { Decision } from '../../scope/call.ts';
import { editOf, programsIn, questionsOf } from '../../scope/describe-request.ts';
import { digestOf } from '../../scope/digest.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Message } from '../lifecycle/state.ts';
import { capEvent } from '../recording/cap-event.ts';

export interface Request {
  call: PendingCall;
  decision: Decision;
  /** Where it is Claude Code that asks. No rule of the agent's can answer that. */
  prompt: ClaudePrompt | null;
  /** Where a command would run, once a `cd` has left the agent's folder. */
  elsewhere: string | null;
  entryId: number;
}

/** The request as a person sees it: without secrets. Its input is never cut, since all of it would run. */
export function toApproval(request: Request, { agentId, agent, secrets }: AgentContext): Approval {
  const { call, decision, prompt, entryId } = request;
  const { id, tool } = call;
  const hide = (text: string): string => secrets.hide(text);
  const input = JSON.parse(hide(JSON.stringify(call.input))) as Approval['input'];
  const { edit } = capEvent(
    { type: 'tool-result', id, isError: false, text: '', edit: editOf(call) },
    hide,
  ) as EventOf<'tool-result'>;
  const askedAt = Date.now();
  const waitMs = durationMs(agent().definition.limits.approvalWait);
  // A rule is shown and exported, so none may hold a secret.
  const offersAlways = prompt === null && decision.alwaysRules.every((rule) => hide(rule) === rule);
  return {
    id: randomUUID(),
    agentId,
    entryId,
    callId: id,
    tool,
    input,
    edit,
    askedAt,
    programs: programsIn({ tool, input }),
    questions: questionsOf({ tool, input }),
    why: hide(whyOf(request)),
    alwaysRules: offersAlways ? decision.alwaysRules : [],
    expiresAt: waitMs === Infinity ? null : askedAt + waitMs,
  };
}

function whyOf({ decision, prompt, elsewhere }: Request): string {
  const why = prompt?.why ?? decision.why;
  return elsewhere === null ? why : `It would run in ${elsewhere}. ${why}`;
}

/** The same for a call that is made again. A model words the description of a command anew each time. */
export function callDigest({ call: { tool, input }, elsewhere }: Request): string {
  const what = findBuiltIn(tool)?.effect === 'runs-commands' ? { ...input, description: undefined } : input;
  return digestOf(elsewhere === null ? [tool, what] : [tool, what, elsewhere]);
}

/** The person answered the questions as shown, and the child knows them as asked. */
export function answersFor(
  call: PendingCall,
  { questions: shown }: Approval,
  answers: Record<string, string>,
): Record<string, string> | undefined {
  const asked = questionsOf(call);
  return (
    asked &&
    Object.fromEntries(asked.map(({ question }, index) => [question, answers[shown?.[index]?.question ?? ''] ?? '']))
  );
}

/** The agent's own words go as context. In the message itself, an `@file` among them would be read in. */
export function retryMessage({ tool, input, questions }: Approval, answers: Record<string, string>): Message {
  if (questions) {
    const context = `Your earlier questions, and the user's answers:\n${JSON.stringify(answers, null, 2)}`;
    return {
      kind: 'message',
      text: 'I have now answered the questions that you asked earlier. Carry on from there.',
      context,
    };
  }
  return {
    kind: 'message',
    text: `I now allow your earlier call of ${shortToolName(tool)}. If it is still needed, make it again with exactly the same input, and finish that work.`,
    context: `The call that went unanswered earlier:\n${JSON.stringify({ tool, input })}`,
  };
}
