import type { Command } from 'commander';
import type { ChangedFile } from '../../../shared/api/changes.ts';
import type { ApiClient } from '../../../shared/api/contract.ts';
import { type Approval, nameOfRequest } from '../../../shared/approval.ts';
import type { AgentReport, Listed, Mention, Report } from '../../../shared/api/report.ts';
import { describeCheck } from '../../../shared/checks.ts';
import { counted, formatCount, formatUsd, oneLine } from '../../../shared/format.ts';
import { NEWS_LABELS } from '../../../shared/news.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { describeChanges, headlineOf, partsOf } from '../../../shared/report-words.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { withApi } from '../connection.ts';
import { must, parseSince } from '../failure.ts';
import { describeWithHints, hint } from '../machines/hints.ts';
import { isoTime, print, printJson, shellWord } from '../terminal.ts';

interface Need {
  name: string;
  text: string;
}

interface Options {
  since?: string;
  json?: true;
  markRead?: true;
}

/** `changed` is null where the snapshots cannot tell. */
type AgentStory = AgentReport & { changed: ChangedFile[] | null };

const LINES_FOR_PEOPLE = 20;
const LINES_FOR_PROGRAMS = 1000;
const LINE_LENGTH = 300;
const LABEL_WIDTH = 9;

export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description('show what each agent did since you last looked, and what needs you')
    .option('--since <duration>', 'look this far back instead, such as 12h')
    .option('--mark-read', 'then mark the messages, checks and goals under Needs you as read')
    .option('--json', 'print JSON')
    .action(({ since, json, markRead }: Options) => {
      const query = {
        since: since === undefined ? undefined : parseSince(since),
        limit: json ? LINES_FOR_PROGRAMS : LINES_FOR_PEOPLE,
      };
      return withApi(markRead ? 'edit' : 'read', async (api) => {
        const report = must(await api.call('report.read', query));
        const statuses = must(await api.call('agents.list', {}));
        const needsYou = await listNeeds(api, statuses);
        const unreviewed = statuses.flatMap(({ name, unreviewedTurns: turns }) => (turns > 0 ? { name, turns } : []));
        const agents = await withChanges(api, report);
        if (json) {
          printJson({ since: isoTime(report.since), needsYou, unreviewed, agents: agents.map(toJson) }, 2);
        } else {
          printNeeds(needsYou, !markRead && statuses.some(({ unread }) => unread.length > 0));
          printReport(report.since, agents);
          printUnreviewed(unreviewed);
        }
        if (markRead) await markAllRead(api, statuses);
      });
    });
}

async function listNeeds(api: ApiClient, statuses: AgentStatus[]): Promise<Need[]> {
  const approvals = must(await api.call('approvals.list', {}));
  const unread = await listUnread(api, statuses);
  return statuses.flatMap(({ id, name, holds, review, unchecked }) => [
    ...approvals
      .filter(({ agentId }) => agentId === id)
      .map((approval) => ({
        name,
        text: describeRequest(approval) + hint(` See it with \`tickwork approve ${shellWord(name)} --show\`.`),
      })),
    ...holds.map((hold) => ({ name, text: `Held: ${describeWithHints(hold)}` })),
    ...(unchecked ? [{ name, text: describeWithHints(unchecked) }] : []),
    ...unread.filter((need) => need.name === name),
    ...(review ? [{ name, text: describeWithHints(review) }] : []),
  ]);
}

function describeRequest(approval: Approval): string {
  const question = approval.questions?.[0]?.question;
  return question ? `Asks: “${oneLine(question, LINE_LENGTH)}”` : `Asks to run ${nameOfRequest(approval)}.`;
}

async function listUnread(api: ApiClient, statuses: AgentStatus[]): Promise<Need[]> {
  const needs: Need[] = [];
  for (const { id: agentId, name, unread } of statuses) {
    for (const { kind } of unread) {
      const { items, hasMore } = must(await api.call('inbox.list', { agentId, kind }));
      const texts = items.map(({ text, count }) => (count > 1 ? `${text} ×${formatCount(count)}` : text));
      if (hasMore) texts.push(hint(`… and more, in \`tickwork log ${shellWord(name)}\``));
      for (const text of texts) needs.push({ name, text: `${NEWS_LABELS[kind]}: ${text.replaceAll(/\s+/g, ' ')}` });
    }
  }
  return needs;
}

async function markAllRead(api: ApiClient, statuses: AgentStatus[]): Promise<void> {
  for (const { id: agentId, unread } of statuses) {
    for (const { kind, lastId } of unread) must(await api.call('inbox.markRead', { agentId, kind, throughId: lastId }));
  }
}

function withChanges(api: ApiClient, { since, agents }: Report): Promise<AgentStory[]> {
  return Promise.all(
    agents.map(async (agent) => {
      const changes = await api.call('changes.list', { agentId: agent.agentId, scope: { kind: 'since', at: since } });
      return { ...agent, changed: changes.ok ? changes.value.files : null };
    }),
  );
}

function printNeeds(needs: Need[], hasUnread: boolean): void {
  if (needs.length > 0) print('Needs you', 'warning');
  for (const { name, text } of needs) print(`  ${name}: ${text}`);
  if (hasUnread) print(hint('  Mark the news as read with `tickwork report --mark-read`.'), 'faint');
  if (needs.length > 0) print('');
}

function printUnreviewed(unreviewed: { name: string; turns: number }[]): void {
  if (unreviewed.length > 0) print('\nUnreviewed changes', 'strong');
  for (const { name, turns } of unreviewed) {
    print(
      hint(`  ${name}: ${counted(turns, 'turn')}. See them with \`tickwork diff ${shellWord(name)} --unreviewed\`.`),
    );
  }
}

function printReport(since: number, agents: AgentStory[]): void {
  const now = Date.now();
  const from = formatMoment(since, now);
  print(agents.length === 0 ? `Nothing to report since ${from}.` : `Since ${from}. Dollars are estimates.`, 'faint');
  for (const agent of agents) {
    const { name, changed, lastCheck, costUsd } = agent;
    const check = lastCheck && `check ${describeCheck(lastCheck)}`;
    const facts = [name, headlineOf(agent), describeChanges(changed ?? []), check, formatUsd(costUsd)];
    print(`\n${facts.filter(Boolean).join(' · ')}`, 'strong');
    for (const { label, lines, hasMore } of partsOf(agent)) {
      const texts = lines.map(({ text, number, at }) => {
        const place = `${number === null ? '' : `tick ${String(number)}, `}${formatMoment(at, now)}`;
        return `${oneLine(text, LINE_LENGTH)}  [${place}]`;
      });
      if (hasMore) texts.push(hint(`… and more, in \`tickwork log ${shellWord(agent.name)}\``));
      for (const [index, text] of texts.entries()) print(`  ${(index === 0 ? label : '').padEnd(LABEL_WIDTH)}${text}`);
    }
  }
}

function toJson(agent: AgentStory): object {
  const { name, ticks, costUsd, changed, lastCheck, messages, work, failures, files, checks, denials, gaps } = agent;
  const list = <Item extends Mention>({ items }: Listed<Item>, more?: (item: Item) => object): object[] =>
    items.map((item) => ({ tick: item.number, at: isoTime(item.at), text: item.text, ...more?.(item) }));
  return {
    name,
    ticks,
    costUsd,
    trialUsd: agent.trialUsd,
    changes:
      changed?.map(({ path, status, added, removed, isUndone }) => ({
        path,
        status,
        added,
        removed,
        undone: isUndone,
      })) ?? null,
    check: lastCheck,
    messages: list(messages, ({ count }) => ({ count })),
    work: list(work),
    failures: list(failures),
    files: list(files, ({ count }) => ({ count })),
    checks: list(checks, ({ count }) => ({ count })),
    denials: list(denials, ({ count }) => ({ count })),
    gaps: list(gaps, ({ cause, ms }) => ({ cause, ms })),
    isCut: [messages, work, failures, files, checks, denials, gaps].some(({ hasMore }) => hasMore),
  };
}
