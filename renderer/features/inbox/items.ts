import { type Approval, nameOfRequest } from '../../../shared/approval.ts';
import { counted } from '../../../shared/format.ts';
import { machineOf } from '../../../shared/machines.ts';
import { NEWS_LABELS, type NewsKind, type Unread } from '../../../shared/news.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { AgentStatus, Hold } from '../../../shared/status.ts';
import { describeCall, revealHidden } from '../../../shared/timeline/describe-call.ts';
import type { Tone } from '../../ui/tone.ts';
import { withQuotes } from '../../ui/with-code.tsx';
import { byUrgency } from '../approvals/by-urgency.ts';

export type Subject =
  /** The first is shown. There are several only where they ran out. */
  | { type: 'request'; approvals: [Approval, ...Approval[]] }
  /** `others` are held for the same cause. */
  | { type: 'hold'; hold: Hold; others: AgentStatus[] }
  | { type: 'trust' | 'unchecked'; problem: Problem }
  /** `hold` is the one that this news brought. */
  | { type: 'news'; news: Unread; hold: Hold | undefined }
  | { type: 'changes' };

/** One line of the inbox. */
export interface Item {
  /** It stays while repeats fold into the item. */
  key: string;
  /** It changes whenever an answer would be to something else. */
  version: string;
  status: AgentStatus;
  subject: Subject;
  kind: Kind;
  text: string;
  count: number;
}

type Kind = NewsKind | 'approval' | 'question' | 'hold' | 'trust' | 'unanswered' | 'changes';

/** In the inbox's order: what stops an agent comes first. */
export const KINDS: Record<Kind, { label: string; tone: Tone }> = {
  approval: { label: 'Approval', tone: 'warn' },
  question: { label: 'Question', tone: 'warn' },
  hold: { label: 'Held', tone: 'bad' },
  'check-broke': { label: NEWS_LABELS['check-broke'], tone: 'bad' },
  message: { label: NEWS_LABELS.message, tone: 'warn' },
  'check-not-run': { label: NEWS_LABELS['check-not-run'], tone: 'warn' },
  'tests-changed': { label: NEWS_LABELS['tests-changed'], tone: 'warn' },
  trust: { label: 'Folder changed', tone: 'warn' },
  unanswered: { label: 'Unanswered', tone: 'plain' },
  done: { label: NEWS_LABELS.done, tone: 'good' },
  changes: { label: 'Changes', tone: 'accent' },
};

const ORDER = Object.keys(KINDS);
const byName = new Intl.Collator(undefined, { numeric: true });

/** Within a kind the order is by name, so that no line moves as an agent works on. */
export function listItems(agents: AgentStatus[], approvals: Approval[]): Item[] {
  const requests = Map.groupBy(approvals.toSorted(byUrgency), ({ agentId }) => agentId);
  const items = agents
    .flatMap((status) => [...requestItems(status, requests.get(status.id) ?? []), ...statusItems(status)])
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || byName.compare(a.status.name, b.status.name));
  return foldHolds(items);
}

/** A lost login or the limit for all agents holds each of them, and is one thing to mend. */
function foldHolds(items: Item[]): Item[] {
  const groups = Map.groupBy(items, ({ subject, status, key, text }) =>
    subject.type === 'hold' ? `hold ${machineOf(status.id)} ${text}` : key,
  );
  return [...groups.values()].flatMap(([first, ...rest]) => {
    if (first?.subject.type !== 'hold') return first ?? [];
    const subject = { ...first.subject, others: rest.map(({ status }) => status) };
    return { ...first, subject, count: rest.length + 1 };
  });
}

function requestItems(status: AgentStatus, approvals: Approval[]): Item[] {
  const groups = Map.groupBy(approvals, ({ expired, tool, id }) => (expired ? `unanswered ${tool}` : `request ${id}`));
  return [...groups].flatMap(([name, [first, ...others]]) => {
    if (!first) return [];
    return {
      key: `${status.id} ${name}`,
      version: first.id,
      status,
      subject: { type: 'request', approvals: [first, ...others] },
      kind: first.expired ? 'unanswered' : first.questions ? 'question' : 'approval',
      text: revealHidden(first.questions?.[0]?.question ?? describeRequest(first, status.workFolder)),
      count: others.length + 1,
    };
  });
}

/** The line is short, and a lone command speaks for itself. */
function describeRequest(approval: Approval, folder: string): string {
  const { name, gist } = describeCall(approval, folder);
  if (approval.host) return `Reach ${approval.host.name}`;
  if (approval.programs) return `${nameOfRequest(approval, name)}: ${gist}`;
  return approval.tool === 'Bash' ? gist : `${name} ${gist}`;
}

function statusItems(status: AgentStatus): Item[] {
  const { review, unchecked, unread, unreviewedTurns } = status;
  const item = (kind: Kind, name: string, subject: Subject, text: string): Item => ({
    key: `${status.id} ${name}`,
    version: text,
    status,
    subject,
    kind,
    text: withQuotes(text),
    count: 1,
  });
  const holds = status.state === 'held' ? status.holds : [];
  const holdOf = ({ kind }: Unread): Hold | undefined => holds.find(({ code }) => code === kind);

  const items = holds
    .filter((hold) => !unread.some((news) => holdOf(news) === hold))
    .map((hold) => item('hold', `hold ${hold.code}`, { type: 'hold', hold, others: [] }, hold.cause));
  for (const news of unread) {
    const { kind, text, count, lastId } = news;
    // While the cause lasts, it says more than the ticks that met it.
    if (kind === 'check-not-run' && unchecked) continue;
    items.push({ ...item(kind, kind, { type: 'news', news, hold: holdOf(news) }, text), version: `${lastId}`, count });
  }
  if (unchecked) {
    const count = unread.find(({ kind }) => kind === 'check-not-run')?.count ?? 1;
    const subject = { type: 'unchecked', problem: unchecked } as const;
    items.push({ ...item('check-not-run', 'unchecked', subject, unchecked.cause), count });
  }
  if (review) items.push(item('trust', 'trust', { type: 'trust', problem: review }, review.cause));
  if (unreviewedTurns > 0) {
    items.push(item('changes', 'changes', { type: 'changes' }, `${counted(unreviewedTurns, 'tick')} to review`));
  }
  return items;
}
