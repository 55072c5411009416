import { randomUUID } from 'node:crypto';
import type { Approval, WantedHost } from '../../../shared/approval.ts';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { shortToolName } from '../../../shared/short-tool-name.ts';
import { digestOf } from '../files/digest.ts';
import type { OwnQuestion, PendingCall } from '../interfaces/calls.ts';
import { capEdit } from '../journal/cap-event.ts';
import type { Journal } from '../journal/journal.ts';
import type { Decision } from './call.ts';
import { editOf, programsIn, questionsOf } from './describe-request.ts';

export interface Request {
  call: PendingCall;
  decision: Decision;
  /** Where it is Claude Code that asks. No rule of the agent's can answer that. */
  prompt: OwnQuestion | null;
  /** Where a command would run, once a `cd` has left the agent's folder. */
  elsewhere: string | null;
  entryId: number;
  /** For a command that no sandbox would hold. */
  isUnconfined?: boolean;
  /** Where a running command wants a host. */
  host?: WantedHost;
}

/** The request as a person sees it. Its input is never cut, since all of it would run. */
export function toApproval(
  request: Request,
  { agentId, waitMs, journal }: { agentId: number; waitMs: number; journal: Pick<Journal, 'shown'> },
): Approval {
  const { call, decision, prompt, entryId } = request;
  const { id, tool } = call;
  const { input, why } = journal.shown({ input: call.input, why: whyOf(request) });
  const askedAt = Date.now();
  // A rule is shown and exported, so none may hold a secret.
  const offersAlways = prompt === null && decision.alwaysRules.every((rule) => journal.shown(rule) === rule);
  return {
    id: randomUUID(),
    agentId,
    entryId,
    callId: id,
    tool,
    input,
    edit: capEdit(editOf(call), (text) => journal.shown(text)),
    askedAt,
    programs: programsIn({ tool, input }),
    questions: questionsOf({ tool, input }),
    why,
    unconfined: request.isUnconfined ? true : undefined,
    host: journal.shown(request.host),
    alwaysRules: offersAlways ? decision.alwaysRules : [],
    expiresAt: waitMs === Infinity ? null : askedAt + waitMs,
  };
}

function whyOf({ decision, prompt, elsewhere, isUnconfined }: Request): string {
  const where = elsewhere === null ? '' : `It would run in ${elsewhere}. `;
  return `${isUnconfined ? 'This command is unconfined. ' : ''}${where}${prompt?.why ?? decision.why}`;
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
export function retryMessage(
  { tool, input, questions, host }: Approval,
  answers: Record<string, string>,
): { text: string; context: string } {
  if (host) {
    return {
      text: 'I now allow the host that one of your commands could not reach. If it is still needed, run that command again, and finish that work.',
      context: `The host, and the command that wanted it:\n${JSON.stringify({ host: host.name, command: host.command })}`,
    };
  }
  if (questions) {
    const context = `Your earlier questions, and the user's answers:\n${JSON.stringify(answers, null, 2)}`;
    return {
      text: 'I have now answered the questions that you asked earlier. Carry on from there.',
      context,
    };
  }
  return {
    text: `I now allow your earlier call of ${shortToolName(tool)}. If it is still needed, make it again with exactly the same input, and finish that work.`,
    context: `The call that went unanswered earlier:\n${JSON.stringify({ tool, input })}`,
  };
}
