import { type Approval, shownInput } from '../../../shared/approval.ts';
import { DAY_MS } from '../../../shared/duration.ts';
import { NEWS_LABELS } from '../../../shared/news.ts';
import { shortToolName } from '../../../shared/short-tool-name.ts';
import { describeCall, revealHidden } from '../../../shared/timeline/describe-call.ts';
import type { Alert } from './alerts.ts';
import { mergeAlerts } from './merge-alerts.ts';
import type { Message } from './sender.ts';

const MAX_LINES = 8;

interface Wording {
  details: boolean;
  /** Those among the alerts. */
  approvals: Approval[];
  nameOf: (agentId: number) => string;
}

/** Any number of alerts as one message. */
export function messageOfAlerts(alerts: Alert[], { details, approvals, nameOf }: Wording): Message {
  const worded = alerts.map((alert) => {
    const approval = approvals.find(({ id }) => id === alert.key);
    const text = details ? detailed(alert, approval) : brief(alert, approval);
    return { ...alert, text: revealHidden(text.replaceAll(/\s+/g, ' ')) };
  });
  const distinct = new Map(worded.map((alert) => [`${String(alert.agentId)} ${alert.text}`, alert]));
  const merged = mergeAlerts([...distinct.values()], nameOf, MAX_LINES);
  const [first] = approvals.toSorted((a, b) => urgencyOf(a) - urgencyOf(b));
  const body = [merged?.body, first && deadlineOf(first)].filter(Boolean).join('\n');
  return { title: merged?.title ?? '', body, approvals };
}

/** With its zone, since the supervisor may be in another than the phone. */
export function deadlineOf({ expired, expiresAt, askedAt }: Approval): string | null {
  if (expired) return 'Denied for want of an answer. It can still be allowed.';
  if (expiresAt === null || expiresAt - askedAt >= DAY_MS) return null;
  const time = new Date(expiresAt).toLocaleTimeString('en-GB', {
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });
  return `Denied at ${time} unless you answer.`;
}

export function firstOf(items: string[], count: number): string[] {
  return items.length > count ? [...items.slice(0, count), `and ${String(items.length - count)} more`] : items;
}

function urgencyOf({ expired, expiresAt }: Approval): number {
  return expired ? Infinity : (expiresAt ?? Number.MAX_SAFE_INTEGER);
}

/** Nothing of a command or a file. A cause may quote either, and so may a question. */
function brief({ kind, key, text }: Alert, approval: Approval | undefined): string {
  switch (kind) {
    case 'approval':
      if (approval?.questions) return 'Has a question';
      return approval?.host ? 'Asks to reach a host' : `Asks to run ${shortToolName(approval?.tool ?? 'a tool')}`;
    case 'hold':
      return `Is held (${key})`;
    case 'unchecked':
      return 'Its check or its goal gives no answer';
    case 'news':
      return NEWS_LABELS[key];
    case 'message':
      return text;
  }
}

function detailed({ text }: Alert, approval: Approval | undefined): string {
  if (!approval || approval.questions) return text;
  return `${text}: ${describeCall({ tool: approval.tool, input: shownInput(approval) }, '').gist}`;
}
