import type { Command } from 'commander';
import type { ApiClient } from '../../../shared/api/contract.ts';
import { nameOfRequest } from '../../../shared/approval.ts';
import type { AgentReport, Listed, Mention, Report } from '../../../shared/api/report.ts';
import { counted, formatUsd, oneLine } from '../../../shared/format.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { headlineOf, partsOf } from '../../../shared/report-words.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { withApi } from '../connection.ts';
import { must, parseSince } from '../failure.ts';
import { isoTime, print, printJson, shellWord } from '../terminal.ts';

interface Need {
  name: string;
  text: string;
}

const LINES_FOR_PEOPLE = 20;
const LINES_FOR_PROGRAMS = 1000;
const LINE_LENGTH = 300;
const LABEL_WIDTH = 9;

export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description('show what each agent did since you last looked, and what needs you')
    .option('--since <duration>', 'look this far back instead, such as 12h')
    .option('--json', 'print JSON')
    .action(({ since, json }: { since?: string; json?: true }) => {
      const query = {
        since: since === undefined ? undefined : parseSince(since),
        limit: json ? LINES_FOR_PROGRAMS : LINES_FOR_PEOPLE,
      };
      return withApi('read', async (api) => {
        const report = must(await api.call('report.read', query));
        const needsYou = await listNeeds(api);
        const unreviewed = await listUnreviewed(api);
        if (json) {
          printJson({ since: isoTime(report.since), needsYou, unreviewed, agents: report.agents.map(toJson) }, 2);
          return;
        }
        printReport(report, needsYou);
        if (unreviewed.length > 0) print('\nUnreviewed changes', 'strong');
        for (const { name, turns } of unreviewed) {
          print(
            `  ${name}: ${counted(turns, 'turn')}. See them with \`tickwork diff ${shellWord(name)} --unreviewed\`.`,
          );
        }
      });
    });
}

async function listNeeds(api: ApiClient): Promise<Need[]> {
  const approvals = must(await api.call('approvals.list', {}));
  return must(await api.call('agents.list', {})).flatMap(({ id, name, holds, review, unchecked }) => [
    ...approvals
      .filter(({ agentId }) => agentId === id)
      .map((approval) => ({
        name,
        text: `Asks to run ${nameOfRequest(approval)}. See it with \`tickwork approve ${shellWord(name)} --show\`.`,
      })),
    ...holds.map((hold) => ({ name, text: `Held: ${describeProblem(hold)}` })),
    ...(unchecked ? [{ name, text: describeProblem(unchecked) }] : []),
    ...(review ? [{ name, text: describeProblem(review) }] : []),
  ]);
}

async function listUnreviewed(api: ApiClient): Promise<{ name: string; turns: number }[]> {
  const agents = must(await api.call('agents.list', {}));
  return agents.flatMap(({ name, unreviewedTurns: turns }) => (turns > 0 ? { name, turns } : []));
}

function printReport({ since, agents }: Report, needs: Need[]): void {
  const now = Date.now();
  if (needs.length > 0) print('Needs you', 'warning');
  for (const { name, text } of needs) print(`  ${name}: ${text}`);
  if (needs.length > 0) print('');

  const from = formatMoment(since, now);
  print(agents.length === 0 ? `Nothing to report since ${from}.` : `Since ${from}. Dollars are estimates.`, 'faint');
  for (const agent of agents) {
    print(`\n${[agent.name, headlineOf(agent), formatUsd(agent.costUsd)].filter(Boolean).join(' · ')}`, 'strong');
    for (const { label, lines, hasMore } of partsOf(agent)) {
      const texts = lines.map(({ text, number, at }) => {
        const place = `${number === null ? '' : `tick ${String(number)}, `}${formatMoment(at, now)}`;
        return `${oneLine(text, LINE_LENGTH)}  [${place}]`;
      });
      if (hasMore) texts.push(`… and more, in \`tickwork log ${shellWord(agent.name)}\``);
      for (const [index, text] of texts.entries()) print(`  ${(index === 0 ? label : '').padEnd(LABEL_WIDTH)}${text}`);
    }
  }
}

function toJson({ name, ticks, costUsd, work, failures, files, checks, denials, gaps }: AgentReport): object {
  const list = <Item extends Mention>({ items }: Listed<Item>, more?: (item: Item) => object): object[] =>
    items.map((item) => ({ tick: item.number, at: isoTime(item.at), text: item.text, ...more?.(item) }));
  return {
    name,
    ticks,
    costUsd,
    work: list(work),
    failures: list(failures),
    files: list(files, ({ count }) => ({ count })),
    checks: list(checks, ({ count }) => ({ count })),
    denials: list(denials, ({ count }) => ({ count })),
    gaps: list(gaps, ({ cause, ms }) => ({ cause, ms })),
    isCut: [work, failures, files, checks, denials, gaps].some(({ hasMore }) => hasMore),
  };
}
