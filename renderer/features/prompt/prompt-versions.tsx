import { structuredPatch } from 'diff';
import { memo, type ReactElement, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { PromptVersion } from '../../../shared/api/agents.ts';
import { counted, formatCount } from '../../../shared/format.ts';
import { formatDay, formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { setPrompt } from '../../state/definitions.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { useQuery } from '../../state/query.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Diff } from '../../ui/diff.tsx';
import { ESTIMATE_HINT, formatEstimate } from '../status/spend-meter.tsx';

/** Past this many changed lines a diff takes long and tells nothing, so the version is shown whole. */
const MAX_CHANGED_LINES = 1000;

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
          previous={versions.find(({ version }) => version < opened.version)}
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

interface VersionDialogProps {
  agent: Agent;
  shown: PromptVersion;
  previous: PromptVersion | undefined;
  onClose: () => void;
}

function VersionDialog({ agent, shown, previous, onClose }: VersionDialogProps): ReactElement {
  const today = useToday();
  const name = `v${String(shown.version)}`;
  const isInUse = shown.version === agent.promptVersion;
  const base = isInUse ? (previous?.text ?? shown.text) : agent.definition.prompt;
  const options = { context: Number.MAX_SAFE_INTEGER / 4, maxEditLength: MAX_CHANGED_LINES };
  const hunks = structuredPatch('', '', `${base}\n`, `${shown.text}\n`, '', '', options)?.hunks ?? [];
  const comparison = isInUse ? 'What changed from the version before it:' : 'What restoring it would change:';

  const checks =
    shown.checked === 0 ? '' : ` ${formatCount(shown.passed)} of ${counted(shown.checked, 'check')} passed.`;

  async function restore(): Promise<void> {
    const result = await setPrompt(agent.id, shown.text);
    if (result.ok) toast(`Restored ${name}. The next tick uses it.`);
    else toastProblem(result.problem);
    onClose();
  }

  return (
    <Dialog
      wide
      title={`Prompt ${name}`}
      description={`Saved ${formatMoment(shown.createdAt, today)}. ${counted(shown.ticks, 'tick')}, ${formatCount(shown.failed)} failed.${checks} ${hunks.length > 0 ? comparison : ''}`}
      onClose={onClose}
      footer={
        isInUse ? undefined : (
          <Button variant="primary" onClick={restore}>
            Restore {name}
          </Button>
        )
      }
    >
      <div className="card py-2">
        {hunks.length > 0 ? (
          <Diff hunks={hunks} firstLines={200} />
        ) : (
          <pre className="px-3.5 text-sm wrap-anywhere whitespace-pre-wrap">{shown.text}</pre>
        )}
      </div>
    </Dialog>
  );
}
