import { memo, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { PromptVersion } from '../../../shared/api/agents.ts';
import { formatCount } from '../../../shared/format.ts';
import { formatDay } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { useQuery } from '../../state/query.ts';
import { ESTIMATE_HINT, formatEstimate } from '../status/spend-meter.tsx';
import { VersionDialog } from './version-dialog.tsx';

export const PromptVersions = memo(function PromptVersions({ agent }: { agent: Agent }) {
  const changes = `${String(agent.promptVersion)} ${String(useLedgerChanges(agent.id))}`;
  const versions = useQuery('prompt.versions', { agentId: agent.id }, changes).value ?? [];
  const [opened, setOpened] = useState<PromptVersion | null>(null);
  const today = useToday();
  const hasChecks = versions.some(({ checked }) => checked > 0);
  return (
    <div className="min-h-18.5 overflow-y-auto card">
      <table
        aria-label="Prompt versions"
        className="w-full text-right whitespace-nowrap tabular-nums [&_:is(th,td)]:h-9 [&_:is(th,td)]:pr-3 @min-[19rem]:[&_:is(th,td)+*]:pl-2"
      >
        <thead className="sticky top-0 z-1 bg-card text-muted [&_th]:font-normal">
          <tr>
            <th className="pl-3 text-left">Version</th>
            <th>Ticks</th>
            <th className="@max-[16rem]:hidden">{hasChecks ? 'Passed' : 'Failed'}</th>
            <th title={ESTIMATE_HINT}>{hasChecks ? 'Per pass' : 'Per tick'}</th>
          </tr>
        </thead>
        <tbody>
          {versions.map((row) => (
            <tr key={row.version} className="relative border-t hover:bg-hover/40">
              <td className="w-full max-w-0 truncate pl-3 text-left">
                <button
                  className="-outline-offset-2 after:absolute after:inset-0"
                  onClick={() => {
                    setOpened(row);
                  }}
                >
                  v{row.version} · {row.version === agent.promptVersion ? 'in use' : formatDay(row.createdAt, today)}
                </button>
              </td>
              <td>{formatCount(row.ticks)}</td>
              <td className="@max-[16rem]:hidden">{hasChecks ? passRate(row) : formatCount(row.failed)}</td>
              <td>{costOfEach(row, hasChecks ? row.passed : row.ticks)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {opened && (
        <VersionDialog
          agent={agent}
          shown={opened}
          versions={versions}
          onClose={() => {
            setOpened(null);
          }}
        />
      )}
    </div>
  );
});

function passRate({ checked, passed }: PromptVersion): string {
  return checked === 0 ? '–' : `${String(Math.floor((100 * passed) / checked))}%`;
}

function costOfEach({ costUsd }: PromptVersion, count: number): string {
  return count === 0 ? '–' : formatEstimate(costUsd / count);
}
