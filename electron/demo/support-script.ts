import { counted, oneLine } from '../../shared/format.ts';
import type { DirectMessage } from './inbox.ts';
import type { MessageReply, ToolCall } from './model-reply.ts';
import type { ToolResult } from './model-request.ts';

const LIST = 'mcp__inbox__list_dms';
const READ = 'mcp__inbox__read_dm';
const SEND = 'mcp__inbox__send_dm';
const OPEN_QUESTIONS = '## Open questions';
const NO_ANSWER = 'I do not know yet, so I have passed your question on.';

/** Lists, reads, answers from the FAQ, and notes what the FAQ lacks: one step for each call of the model. */
export function supportReply(prompt: string, results: ToolResult[]): MessageReply {
  const resultsOf = (tool: string): ToolResult[] => results.filter(({ name }) => name === tool);
  const refused = results.find(({ name, isError }) => isError && name !== 'Edit');
  if (refused) return { text: `I could not go on, because ${refused.name} answered: ${oneLine(refused.text, 200)}` };

  const [list] = resultsOf(LIST);
  if (!list) return { toolCalls: [{ name: LIST }] };
  const waiting = jsonIn(list) as Pick<DirectMessage, 'id'>[];
  if (waiting.length === 0) return { text: 'The inbox is empty.' };

  const [faq] = resultsOf('Read');
  if (!faq) {
    const reads = waiting.map(({ id }) => ({ name: READ, input: { id } }));
    return {
      text: `${counted(waiting.length, 'new message')}. Reading, with the FAQ at hand.`,
      toolCalls: [...reads, { name: 'Read', input: { file_path: 'FAQ.md' } }],
    };
  }

  const answered = resultsOf(READ).map((read) => {
    const message = jsonIn(read) as DirectMessage;
    return { ...message, answer: lookUp(message.text, faq.text) };
  });
  if (resultsOf(SEND).length === 0) {
    return {
      thinking: answered.map(({ id, answer }) => `${id} is ${answer ? '' : 'not '}covered by the FAQ.`).join(' '),
      toolCalls: answered.map(({ id, answer }) => ({ name: SEND, input: { id, text: signed(answer, prompt) } })),
    };
  }

  const unknown = answered.filter(({ answer }) => !answer).map(({ text }) => text);
  const [edit] = resultsOf('Edit');
  if (unknown.length > 0 && !edit) return { toolCalls: [addOpenQuestions(unknown)] };
  const lines = answered.map(({ from, text, answer }) => `- **${from}**: “${text}” ${answer ? 'Answered.' : 'Open.'}`);
  const faqNote = edit && (edit.isError ? 'I was not allowed to change `FAQ.md`.' : 'Added to `FAQ.md`.');
  return {
    text: [`Replied to ${counted(answered.length, 'message')}.`, lines.join('\n'), faqNote]
      .filter(Boolean)
      .join('\n\n'),
  };
}

/** The answer under the first heading that shares a long word with the question. */
function lookUp(question: string, faq: string): string | undefined {
  const words = question.toLowerCase().match(/[a-z]{6,}/g) ?? [];
  // Read numbers its lines.
  const entries = [...faq.replaceAll(/^ *\d+[\t→]/gm, '').matchAll(/^## (.+\?)\n(.+)/gm)];
  return entries.find(([, heading = '']) => words.some((word) => heading.toLowerCase().includes(word)))?.[2];
}

/** Lets a visitor see an edit of the prompt at work: `Sign as The Help Desk`. */
function signed(answer: string | undefined, prompt: string): string {
  const signature = /\bsign\b.*?\b(?:as|with) "?([^".\n]+)/i.exec(prompt)?.[1];
  return (answer ?? NO_ANSWER) + (signature === undefined ? '' : ` – ${signature}`);
}

function addOpenQuestions(questions: string[]): ToolCall {
  const new_string = [OPEN_QUESTIONS, ...questions.map((question) => `- ${question}`)].join('\n');
  return { name: 'Edit', input: { file_path: 'FAQ.md', old_string: OPEN_QUESTIONS, new_string } };
}

// The CLI may add a reminder after a tool's own line.
function jsonIn({ text }: ToolResult): unknown {
  return JSON.parse(text.split('\n', 1)[0] ?? '');
}
