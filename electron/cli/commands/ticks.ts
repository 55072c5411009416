import type { Command } from 'commander';
import type { ApiClient } from '../../../shared/api/contract.ts';
import { describeCheck } from '../../../shared/checks.ts';
import { formatDuration } from '../../../shared/duration.ts';
import { formatUsd } from '../../../shared/format.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { withAgent } from '../connection.ts';
import { must } from '../failure.ts';
import { isoTime, print, printJson, printTable } from '../terminal.ts';

const HEAD = ['TICK', 'DUE', 'TRIGGER', 'OUTCOME', 'TOOK', 'COST (EST.)', 'REASON'];

export function addTicksCommand(program: Command): void {
  program
    .command('ticks <agent>')
    .description('list the ended ticks, oldest first')
    .option('--json', 'print JSON Lines')
    .action((name: string, { json }: { json?: true }) =>
      withAgent('read', name, async (api, agent) => {
        const rows: string[][] = [];
        for await (const tick of endedTicks(api, agent.id)) {
          if (json) printJson(toJson(tick));
          else rows.push(toRow(tick));
        }
        if (rows.length > 0) printTable(HEAD, rows);
        else if (!json) print(`${agent.name} has had no tick yet.`);
      }),
    );
}

export async function* endedTicks(api: ApiClient, agentId: number): AsyncGenerator<Entry> {
  let afterId: number | undefined = 0;
  while (afterId !== undefined) {
    const page: Entry[] = must(await api.call('ticks.list', { agentId, afterId }));
    yield* page;
    afterId = page.at(-1)?.id;
  }
}

function toJson(tick: Entry): object {
  const { id, trigger, outcome, reasonCode, reason, costUsd, sessionId, promptVersion, count, changes, check } = tick;
  const times = { dueAt: isoTime(tick.dueAt), endedAt: isoTime(tick.endedAt) };
  return {
    id,
    trigger,
    outcome,
    reasonCode,
    reason,
    costUsd,
    sessionId,
    promptVersion,
    ...times,
    count,
    changes,
    check,
  };
}

function toRow({ number, dueAt, trigger, outcome, startedAt, endedAt, costUsd, reason, check }: Entry): string[] {
  const took = formatDuration(Math.max(0, (endedAt ?? startedAt) - startedAt));
  const checked = check ? ` · check ${describeCheck(check)}` : '';
  const due = formatMoment(dueAt, Date.now());
  return [String(number), due, trigger ?? '', outcome ?? '', took, formatUsd(costUsd), `${reason ?? ''}${checked}`];
}
