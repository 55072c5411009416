import type { ReactElement } from 'react';
import type { Totals } from '../../../shared/api/spending.ts';
import { formatCount } from '../../../shared/format.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { openAgent } from '../../state/navigation.ts';
import { SandboxMark } from '../sandbox/sandbox-mark.tsx';
import { formatCents, SpendMeter } from '../status/spend-meter.tsx';
import { formatCompact, sumOf, tokensOf, trialUsdOf, usdOf } from './sums.ts';

type Column = [string, (rows: Totals[]) => string];

const TRIALS: Column = ['In trials', (rows) => formatCents(trialUsdOf(rows))];
const COLUMNS: Column[] = [
  ['Cost (est.)', (rows) => formatCents(usdOf(rows))],
  ['Tokens', (rows) => formatCompact(tokensOf(rows))],
  ['Acted', (rows) => formatCount(sumOf(rows, ({ worked }) => worked))],
  ['Idle', (rows) => formatCount(sumOf(rows, ({ idle }) => idle))],
  ['Blocked', (rows) => formatCount(sumOf(rows, ({ blocked }) => blocked))],
  ['Failed', (rows) => formatCount(sumOf(rows, ({ failed }) => failed))],
  ['Skipped', (rows) => formatCount(sumOf(rows, ({ skipped }) => skipped))],
];

export function AgentTable({ rows, agents }: { rows: Totals[]; agents: AgentStatus[] }): ReactElement | null {
  const byAgent = Map.groupBy(rows, ({ agentId }) => agents.find(({ id }) => id === agentId));
  const lines = [...agents, ...(byAgent.has(undefined) ? [undefined] : [])]
    .map((agent) => ({ agent, own: byAgent.get(agent) ?? [] }))
    .sort((a, b) => usdOf(b.own) - usdOf(a.own));
  if (lines.length === 0) return null;
  const columns = trialUsdOf(rows) > 0 ? COLUMNS.toSpliced(1, 0, TRIALS) : COLUMNS;
  return (
    <div className="card px-3.5">
      <table aria-label="By agent" className="w-full text-right whitespace-nowrap tabular-nums">
        <thead className="text-sm text-muted">
          <tr className="*:py-2 *:font-normal">
            <th className="w-1/5 text-left xl:w-1/4">Agent</th>
            {columns.map(([head]) => (
              <th key={head} className="pl-3">
                {head}
              </th>
            ))}
            <th className="w-1/4">Daily limit</th>
          </tr>
        </thead>
        <tbody>
          {lines.map(({ agent, own }) => (
            <tr key={agent?.id ?? 0} className="h-11 border-t">
              <th scope="row" className="max-w-0 text-left font-semibold normal-nums">
                {agent ? (
                  <button
                    className="flex max-w-full items-center gap-1.5 rounded-sm hover:underline"
                    onClick={() => openAgent(agent.id)}
                  >
                    <span className="truncate">{agent.name}</span>
                    <SandboxMark status={agent} />
                  </button>
                ) : (
                  <span className="font-normal text-muted">Deleted agents</span>
                )}
              </th>
              {columns.map(([head, figure]) => (
                <td key={head} className={`pl-3 ${figure(own) === '0' ? 'text-muted' : ''}`}>
                  {figure(own)}
                </td>
              ))}
              <td className="pl-5 text-sm xl:pl-12">{agent && <SpendMeter label="Today" spending={agent} />}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
