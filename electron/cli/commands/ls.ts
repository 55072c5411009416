import type { Command } from 'commander';
import { formatDuration } from '../../../shared/duration.ts';
import { formatUsd } from '../../../shared/format.ts';
import type { Confinement } from '../../../shared/sandbox/walls.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { withApi } from '../connection.ts';
import { must } from '../failure.ts';
import { hint } from '../machines/hints.ts';
import { isoTime, print, printJson, printTable } from '../terminal.ts';

const CONFINEMENTS: Record<Confinement, string> = {
  full: 'yes',
  partial: 'partly',
  off: 'no',
  missing: 'missing',
};

export function addLsCommand(program: Command): void {
  program
    .command('ls')
    .description('list the agents and their states')
    .option('--json', 'print a JSON array')
    .action(async ({ json }: { json?: true }) => {
      const agents = must(await withApi('read', (api) => api.call('agents.list', {})));
      if (json) printJson(agents.map(toJson), 2);
      else if (agents.length === 0)
        print(hint('There are no agents yet. Add one with `tickwork add` or `tickwork run`.'));
      else printTable(['NAME', 'STATE', 'NEXT TICK', 'TODAY (EST.)', 'SANDBOX', 'REASON'], agents.map(toRow));
    });
}

function toJson({ name, state, reason, pid, sessionId, nextTickAt, spentTodayUsd, sandbox }: AgentStatus): object {
  return { name, state, reason, pid, sessionId, nextTickAt: isoTime(nextTickAt), spentTodayUsd, sandbox };
}

function toRow({ name, state, reason, nextTickAt, spentTodayUsd, sandbox }: AgentStatus): string[] {
  const next = nextTickAt === null ? '-' : `in ${formatDuration(Math.max(0, nextTickAt - Date.now()))}`;
  return [name, state, next, formatUsd(spentTodayUsd), CONFINEMENTS[sandbox], reason ?? ''];
}
