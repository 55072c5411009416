import type { PageCommand } from '../../../shared/bridge.ts';
import { counted, oneLine } from '../../../shared/format.ts';
import type { Alert } from './alerts.ts';

export interface MergedAlerts {
  title: string;
  body: string;
  opens: PageCommand;
}

const DESKTOP_LINES = 3;
const MAX_LINE_LENGTH = 200;
const URGENCY = { approval: 0, hold: 1, unchecked: 2, news: 3, message: 4 };
const TITLE_ENDS = { approval: ' needs you', hold: ' is held', unchecked: ' needs you', news: '', message: '' };

/** Any number of alerts as one notification, the most urgent and then the newest first. */
export function mergeAlerts(
  alerts: Alert[],
  nameOf: (agentId: number) => string,
  maxLines = DESKTOP_LINES,
): MergedAlerts | null {
  const sorted = alerts.toReversed().sort((a, b) => URGENCY[a.kind] - URGENCY[b.kind]);
  const [first] = sorted;
  if (!first) return null;
  const agentCount = new Set(sorted.map(({ agentId }) => agentId)).size;
  const lines = sorted
    .slice(0, maxLines)
    .map(({ agentId, text }) => oneLine(agentCount > 1 ? `${nameOf(agentId)}: ${text}` : text, MAX_LINE_LENGTH));
  const more = sorted.length - lines.length;
  const body = [...lines, ...(more > 0 ? [`and ${String(more)} more`] : [])].join('\n');

  const { agentId, entryId, kind } = first;
  const opensFirst = { type: 'open-agent', agentId, entryId } as const;
  if (agentCount === 1) return { title: nameOf(agentId) + TITLE_ENDS[kind], body, opens: opensFirst };
  const agents = counted(agentCount, 'agent');
  if (kind === 'news') return { title: `News from ${agents}`, body, opens: opensFirst };
  if (kind === 'message') return { title: `Messages from ${agents}`, body, opens: opensFirst };
  return { title: `${agents} need you`, body, opens: { type: 'open-screen', screen: 'fleet' } };
}
