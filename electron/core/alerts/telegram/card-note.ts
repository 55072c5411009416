import { type Approval, type Question, REACH_OF_A_HOST, shownInput } from '../../../../shared/approval.ts';
import { asText, revealHidden } from '../../../../shared/timeline/describe-call.ts';
import { deadlineOf } from '../wording.ts';
import { type Button, type Note, type Part, textOf } from './note.ts';

/** How far the person has come with an agent's questions. */
export interface Progress {
  answers: string[];
  /** The options that are ticked, of a question that takes several. */
  picked: number[];
}

/** A message holds 4,096 characters and 100 entities. The rest is for the name and the deadline. */
const MAX_CALL_LENGTH = 3600;
const MAX_PARTS = 40;
const TOO_LONG = 'It is too long to show whole, so it can be allowed only in the window or with tickwork approve.';

export function canBeShownWhole(approval: Approval): boolean {
  const pages = approval.questions?.length ? approval.questions.map(questionParts) : [callParts(approval)];
  return pages.every((parts) => parts.length <= MAX_PARTS && parts.map(textOf).join('\n').length <= MAX_CALL_LENGTH);
}

/** A request that can still be answered. Each button holds the request's id, and so can answer no other. */
export function openCard(approval: Approval, name: string, { answers, picked }: Progress): Note {
  const { id, expired, questions = [] } = approval;
  const deadline = deadlineOf(approval) ?? '';
  const deny = { label: expired ? 'Dismiss' : 'Deny', data: `deny ${id}` };
  const title = titleOf(approval, name);
  if (!canBeShownWhole(approval)) return { parts: [title, ...toolOf(approval), TOO_LONG, deadline], buttons: [[deny]] };

  const question = questions[answers.length];
  if (!question) {
    const allow = { label: expired ? 'Allow and retry' : 'Allow once', data: `allow ${id}` };
    return { parts: [title, ...callParts(approval), deadline], buttons: [[allow, deny]] };
  }
  const step = `${id} ${String(answers.length)}`;
  const options = question.options.map(({ label }, index): Button[] => [
    {
      label: `${picked.includes(index) ? '✓' : `${String(index + 1)}.`} ${label}`,
      data: `pick ${step} ${String(index)}`,
    },
  ]);
  const send = picked.length > 0 ? [{ label: 'Send these', data: `send ${step}` }] : [];
  const count = questions.length > 1 ? `Question ${String(answers.length + 1)} of ${String(questions.length)}` : '';
  const hint = `Choose ${question.multiSelect ? 'any' : 'one'}, or reply to this message in your own words.`;
  return { parts: [title, count, ...questionParts(question), hint, deadline], buttons: [...options, [...send, deny]] };
}

/** `approval` is unknown for a request that ended while Tickwork was closed. */
export function closedCard(approval: Approval | null, name: string, outcome: string): Note {
  if (approval === null) return { parts: [outcome] };
  const [question] = approval.questions ?? [];
  const call = question ? [quote(question.question)] : callParts(approval);
  return {
    parts: [titleOf(approval, name), ...(canBeShownWhole(approval) ? call : toolOf(approval)), { strong: outcome }],
  };
}

function titleOf({ questions, host }: Approval, name: string): Part {
  return { strong: `${name} ${questions ? 'has a question' : host ? 'asks to reach a host' : 'asks to run'}` };
}

function toolOf({ tool, questions }: Approval): Part[] {
  return questions ? [] : [quote(tool.slice(0, 200))];
}

/** A block for each field, so that no value can pass for another field. */
function callParts(approval: Approval): Part[] {
  const { tool, host, why } = approval;
  const fields = Object.entries(shownInput(approval)).map(([key, value]) => quote(`${key}: ${asText(value, 1)}`));
  return [quote(host?.name ?? tool), ...fields, 'Why it asks:', quote(why), ...(host ? [REACH_OF_A_HOST] : [])];
}

function questionParts({ question, options }: Question): Part[] {
  const choices = options.map(
    ({ label, description }, index) => `${String(index + 1)}. ${label}${description && `: ${description}`}`,
  );
  return [question, ...choices].map(quote);
}

function quote(text: string): Part {
  return { quoted: revealHidden(text) };
}
