import { describeCheckEvent } from '../checks.ts';
import type { TimelineExport } from '../api/browse.ts';
import type { ApiClient } from '../api/contract.ts';
import { formatDuration } from '../duration.ts';
import type { TimelineEvent } from '../events.ts';
import { formatUsd } from '../format.ts';
import type { Entry } from '../ledger.ts';
import { ok, type Result } from '../problem.ts';
import { ansiSpans } from './ansi-spans.ts';
import { asText } from './describe-call.ts';
import { turnName } from './turn-name.ts';

interface Writer {
  entry: (entry: Entry) => string;
  event: (event: TimelineEvent) => string;
}

/** Hands `take` an export part by part. */
export async function readExport(
  call: ApiClient['call'],
  request: TimelineExport,
  take: (text: string) => unknown,
): Promise<Result<null>> {
  let part = await call('timeline.export', { ...request, cursor: null });
  while (part.ok) {
    const { text, next } = part.value;
    await take(text);
    if (next === null) return ok(null);
    part = await call('timeline.export', { ...request, cursor: next });
  }
  return part;
}

export function exportWriter(format: TimelineExport['format']): Writer {
  if (format === 'jsonl') return { entry: entryLine, event: (event) => line({ ...event, at: iso(event.at) }) };
  const toolsByCall = new Map<string, string>();
  return {
    entry: (entry) => blocks(entryBlocks(entry)),
    event(event) {
      if (event.type === 'tool-call') toolsByCall.set(event.id, event.tool);
      const text = blocks(eventBlocks(event, toolsByCall));
      return 'parentId' in event && text !== '' ? blocks([quote(text.trimEnd())]) : text;
    },
  };
}

function entryLine({ id, agentId, dueAt, startedAt, endedAt, ...rest }: Entry): string {
  const times = { dueAt: iso(dueAt), startedAt: iso(startedAt), endedAt: endedAt === null ? null : iso(endedAt) };
  return line({ type: 'entry', at: times.startedAt, entryId: id, ...rest, ...times });
}

function entryBlocks(entry: Entry): string[] {
  const { kind, outcome, reason, startedAt, endedAt, costUsd, promptVersion } = entry;
  if (kind === 'note' || outcome === 'skipped' || outcome === 'missed') {
    const what = kind === 'note' ? '' : `${turnName(entry)} ${outcome ?? ''}: `;
    return [`- ${iso(startedAt)} · ${what}${(reason ?? '').replaceAll('\n', '\n  ')}`];
  }
  const facts = [
    iso(startedAt),
    endedAt !== null && formatDuration(endedAt - startedAt),
    costUsd > 0 && `about ${formatUsd(costUsd)}`,
    promptVersion !== null && `prompt v${promptVersion}`,
    reason,
  ];
  return [`## ${turnName(entry)}: ${outcome ?? 'running'}`, facts.filter(Boolean).join(' · ')];
}

function eventBlocks(event: TimelineEvent, toolsByCall: ReadonlyMap<string, string>): string[] {
  switch (event.type) {
    case 'text':
      return [event.text];
    case 'message':
      return [event.from === 'person' ? '**You**' : '**Woken by**', fenced(event.text)];
    case 'thinking':
      return [quote(`Thinking: ${event.text}`)];
    case 'tool-call':
      return [`**Call** \`${event.tool}\``, fenced(asText(event.input, 2), 'json')];
    case 'tool-result': {
      const tool = toolsByCall.get(event.id);
      const diff = event.edit?.hunks.flatMap(({ lines }) => lines).join('\n');
      return [
        `**${event.isError ? 'Error' : 'Result'}**${tool === undefined ? '' : ` of \`${tool}\``}`,
        diff ? fenced(diff, 'diff') : fenced(plain(event.text)),
        ...(event.images ?? []).map(({ mediaType }) => `(An image, ${mediaType})`),
      ];
    }
    case 'approved':
      return [`**Allowed by you** \`${event.tool}\``];
    case 'denied':
      return [`**Denied** \`${event.tool}\` (${event.by}): ${event.reason}`];
    case 'task':
      return [`**Background task ${event.status}** ${event.text}`];
    case 'retry':
      return [`**Retry ${event.attempt} of ${event.maxAttempts}** ${event.error}`];
    case 'compaction':
      return [`**Compacted** from ${event.tokensBefore} tokens`];
    case 'check':
      return [`**${describeCheckEvent(event)}**`, fenced(plain(`$ ${event.command}\n${event.output}`))];
    case 'stderr':
    case 'notice':
      return [`**${event.type}**`, fenced(plain(event.text))];
    case 'init':
    case 'result':
    case 'unknown':
      return [];
  }
}

/** The fence is longer than any in the text, which therefore cannot close it. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function plain(output: string): string {
  return ansiSpans(output).reduce((all, { text }) => all + text, '');
}

function quote(text: string): string {
  return text.replaceAll(/^/gm, '> ');
}

function blocks(texts: string[]): string {
  return texts.map((text) => `${text}\n\n`).join('');
}

function line(record: object): string {
  return `${JSON.stringify(record)}\n`;
}

function iso(ms: number): string {
  return new Date(ms).toISOString();
}
