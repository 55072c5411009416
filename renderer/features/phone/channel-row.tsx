import { type ReactElement, useState } from 'react';
import type { ChannelStatus } from '../../../shared/phone.ts';
import { describeProblem, type Result } from '../../../shared/problem.ts';
import { callOn } from '../../state/api.ts';
import { toast, toastProblem } from '../../state/toasts.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/confirm-dialog.tsx';
import { CheckField } from '../../ui/field.tsx';
import { withCode } from '../../ui/with-code.tsx';

interface ChannelRowProps {
  machine: number;
  channel: ChannelStatus;
  onPair: (name: string) => Promise<void>;
  onChange: () => void;
}

type Choices = Partial<Pick<ChannelStatus, 'details' | 'report'>>;

const FIRST_REPORT_TIME = '07:30';

export function ChannelRow({ machine, channel, onPair, onChange }: ChannelRowProps): ReactElement {
  const { name, kind, where, state, problem } = channel;
  const [isAsking, setAsking] = useState(false);
  // A tick shows at once, and a time that is being typed is not replaced by an older answer.
  const [chosen, setChosen] = useState<Choices>({});
  const { details, report } = { ...channel, ...chosen };

  async function act(calling: Promise<Result<unknown>>, done?: string): Promise<boolean> {
    const result = await calling;
    if (!result.ok) toastProblem(result.problem);
    else if (done !== undefined) toast(done);
    onChange();
    return result.ok;
  }

  async function choose(choices: Choices): Promise<void> {
    setChosen({ ...chosen, ...choices });
    if (choices.report === '') return;
    if (!(await act(callOn(machine, 'alerts.update', { name, ...choices })))) setChosen({});
  }

  return (
    <li aria-label={name} className="space-y-2 px-3.5 py-2.5">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1 space-x-2 wrap-anywhere">
          <span className="font-semibold">{name}</span>
          <span className="text-muted">{where}</span>
          {state === 'unpaired' && <Badge tone="warn">Not paired</Badge>}
          {state === 'failing' && <Badge tone="bad">Failing</Badge>}
        </div>
        {state === 'unpaired' ? (
          <Button onClick={() => onPair(name)}>Pair…</Button>
        ) : (
          <Button onClick={() => act(callOn(machine, 'alerts.test', { name }), `Sent a test to ${name}`)}>Test</Button>
        )}
        <Button onClick={() => setAsking(true)}>Remove…</Button>
      </div>
      {problem && problem.code !== 'alerts-unpaired' && (
        <p className="text-sm wrap-anywhere text-bad">{withCode(describeProblem(problem))}</p>
      )}
      <CheckField
        label="Quote commands, questions and causes"
        hint={
          kind === 'telegram'
            ? 'Even with this off, you see the whole of any call that you can allow.'
            : 'Otherwise an alert has the agent’s name, what it needs, and the words of a notify call.'
        }
        value={details}
        onChange={(value) => void choose({ details: value })}
      />
      <div className="flex min-h-8 items-center gap-2">
        <CheckField
          label="Send a morning report"
          value={report !== null}
          onChange={(isWanted) => void choose({ report: isWanted ? FIRST_REPORT_TIME : null })}
        />
        {report !== null && (
          <div className="w-32">
            <input
              type="time"
              aria-label="Time of the report"
              className="h-8 control"
              value={report}
              onChange={({ target }) => void choose({ report: target.value })}
            />
          </div>
        )}
      </div>
      {isAsking && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="It is sent nothing more, and its address and token are forgotten."
          verb="Remove"
          onConfirm={() => act(callOn(machine, 'alerts.remove', { name }), `Removed ${name}`)}
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}
