import { z } from 'zod';
import type { Question } from '../../../../shared/approval.ts';

const titledSchema = z.array(z.object({ const: z.string(), title: z.string().optional() }));
const choicesSchema = z.object({
  enum: z.array(z.string()).optional(),
  oneOf: titledSchema.optional(),
  anyOf: titledSchema.optional(),
});
const fieldSchema = choicesSchema.extend({
  type: z.string().optional(),
  title: z.string().optional(),
  description: z.string().optional(),
  items: choicesSchema.optional(),
});

/** An MCP server's request for input in mid-call: a form, or an address to visit. */
export const elicitationSchema = z.object({
  mcp_server_name: z.string(),
  message: z.string(),
  url: z.string().optional(),
  requested_schema: z
    .object({ properties: z.record(z.string(), fieldSchema).default({}), required: z.array(z.string()).default([]) })
    .default({ properties: {}, required: [] }),
});

type Elicitation = z.output<typeof elicitationSchema>;
type Field = z.output<typeof fieldSchema>;

const YES = 'Yes';
const NO = 'No';
const LEAVE_EMPTY = 'Leave empty';

/** One for each field of the form. Where there is none, the server wants a yes. */
export function questionsFor(asked: Elicitation): Question[] {
  const { mcp_server_name: server, message, url, requested_schema: form } = asked;
  const opening = `The server ${server} asks: ${message}`;
  const fields = Object.entries(form.properties);
  if (fields.length === 0)
    return [toQuestion(url ? `${opening} Will you open ${url} in your browser?` : opening, [plain(YES), plain(NO)])];
  return fields.map(([name, field], index) => {
    const label = [field.title ? `${field.title} (${name})` : name, field.description].filter(Boolean).join(': ');
    const options = [...optionsOf(field), ...(form.required.includes(name) ? [] : [plain(LEAVE_EMPTY)])];
    return toQuestion(index === 0 ? `${opening} — ${label}` : label, options, field.type === 'array');
  });
}

/** `answers` are by question. The server checks the values, and tells the agent what is wrong with one. */
export function replyTo(asked: Elicitation, answers: Record<string, string>): object {
  const given = questionsFor(asked).map(({ question }) => answers[question]?.trim() ?? '');
  const fields = Object.entries(asked.requested_schema.properties);
  if (fields.length === 0) {
    if (yesOrNo(given[0] ?? '') !== true) return { action: 'decline' };
    return asked.url ? { action: 'accept' } : { action: 'accept', content: {} };
  }
  const values = fields.flatMap(([name, field], index) => {
    const text = given[index] ?? LEAVE_EMPTY;
    return text === LEAVE_EMPTY ? [] : [[name, valueOf(field, text)] as const];
  });
  return { action: 'accept', content: Object.fromEntries(values) };
}

function optionsOf(field: Field): Question['options'] {
  if (field.type === 'boolean') return [plain(YES), plain(NO)];
  const { enum: values = [], oneOf, anyOf } = field.items ?? field;
  const titled = oneOf ?? anyOf;
  return titled?.map(({ const: label, title = '' }) => ({ label, description: title })) ?? values.map(plain);
}

function valueOf({ type }: Field, text: string): unknown {
  if (type === 'boolean') return yesOrNo(text) ?? text;
  if (type === 'array') return text.split(', ');
  const isNumber = (type === 'number' || type === 'integer') && Number.isFinite(Number(text));
  return isNumber ? Number(text) : text;
}

function yesOrNo(text: string): boolean | null {
  if (text.toLowerCase() === YES.toLowerCase()) return true;
  return text.toLowerCase() === NO.toLowerCase() ? false : null;
}

function plain(label: string): Question['options'][number] {
  return { label, description: '' };
}

function toQuestion(question: string, options: Question['options'], multiSelect = false): Question {
  return { question, header: '', options, multiSelect };
}
