import type { AgentReport } from '../../../shared/api/report.ts';
import { HOUR_MS } from '../../../shared/duration.ts';
import { formatUsd } from '../../../shared/format.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { headlineOf } from '../../../shared/report-words.ts';
import { type AgentStatus, needsUser } from '../../../shared/status.ts';
import type { Channel } from './channel-file.ts';
import type { Message } from './sender.ts';
import { firstOf } from './wording.ts';

/** A computer that was off or asleep for longer has missed the morning. */
const LATEST_MS = 6 * HOUR_MS;
const MAX_AGENTS = 15;

/** `7:30` as `07:30`. */
export function readTimeOfDay(text: string): Result<string> {
  const time = text.trim().padStart(5, '0');
  if (/^([01]\d|2[0-3]):[0-5]\d$/.test(time)) return ok(time);
  return fail('bad-input', `"${text}" is not a time of day.`, 'Write one such as 07:30.');
}

export function isReportDue({ report, reportedAt }: Pick<Channel, 'report' | 'reportedAt'>, now: number): boolean {
  if (report === null) return false;
  const [hours = 0, minutes = 0] = report.split(':').map(Number);
  const due = new Date(now);
  if (due.setHours(hours, minutes, 0, 0) > now) due.setDate(due.getDate() - 1);
  return due.getTime() > reportedAt && now - due.getTime() < LATEST_MS;
}

/** Only names and numbers. */
export function morningReport(reports: AgentReport[], agents: AgentStatus[]): Message {
  const waiting = agents.filter(needsUser).map(({ name }) => name);
  const lines = reports.map(
    (report) => `${report.name}: ${[headlineOf(report), formatUsd(report.costUsd)].filter(Boolean).join(' · ')}`,
  );
  const body = [
    waiting.length === 0 ? 'Nothing needs you.' : `Needs you: ${firstOf(waiting, MAX_AGENTS).join(', ')}`,
    ...(lines.length === 0 ? ['No agent ticked.'] : firstOf(lines, MAX_AGENTS)),
  ].join('\n');
  const spent = formatUsd(reports.reduce((sum, { costUsd }) => sum + costUsd, 0));
  return { title: `The last 24 hours: ${spent}`, body, approvals: [] };
}
