import { type ReactElement, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import type { PromptVersion } from '../../../shared/api/agents.ts';
import { counted, formatCount } from '../../../shared/format.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { setPrompt } from '../../state/definitions.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { SelectField } from '../../ui/field.tsx';
import { WordDiff } from './word-diff.tsx';

interface VersionDialogProps {
  agent: Agent;
  shown: PromptVersion;
  /** The newest first. */
  versions: PromptVersion[];
  onClose: () => void;
}

export function VersionDialog({ agent, shown, versions, onClose }: VersionDialogProps): ReactElement {
  const today = useToday();
  const [chosen, setChosen] = useState<string>();
  const name = `v${shown.version}`;
  const others = versions.filter(({ version }) => version !== shown.version);
  const other = others.find(({ version }) => String(version) === chosen) ?? others[0] ?? shown;
  const [older, newer] = other.version < shown.version ? [other, shown] : [shown, other];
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
      description={`Saved ${formatMoment(shown.createdAt, today)}. ${counted(shown.ticks, 'tick')}, ${formatCount(shown.failed)} failed.${checks}`}
      onClose={onClose}
      footer={
        shown.version === agent.promptVersion ? undefined : (
          <Button variant="primary" onClick={restore}>
            Restore {name}
          </Button>
        )
      }
    >
      <div className="space-y-3">
        {others.length > 0 && (
          <SelectField
            label="Compare with"
            hint={`${older.text === newer.text ? 'Nothing' : 'What'} changed from v${older.version} to v${newer.version}.`}
            value={String(other.version)}
            options={others.map(({ version, createdAt }) => ({
              value: String(version),
              label: `v${version} · ${version === agent.promptVersion ? 'in use' : formatMoment(createdAt, today)}`,
            }))}
            onChange={setChosen}
          />
        )}
        <WordDiff older={older.text} newer={newer.text} />
      </div>
    </Dialog>
  );
}
