import { type ReactElement, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import { rulesOf, type SandboxSetting, withOpening, withoutOpening } from '../../../shared/sandbox/rules.ts';
import type { Confinement } from '../../../shared/sandbox/walls.ts';
import { useQuery } from '../../state/query.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { Button } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/confirm-dialog.tsx';
import { withCode } from '../../ui/with-code.tsx';
import { WallRow } from './wall-row.tsx';

const LISTS = ['write', 'read', 'hosts', 'outside'] as const;

const SUMMARIES: Record<Confinement, string> = {
  full: 'What its commands can do. Servers and hooks are not confined',
  partial: 'Some of its commands run outside, as servers and hooks do',
  off: 'Off, so its commands can do whatever you can',
  missing: 'None on this machine, so a command that you allow can do whatever you can',
};

export function SandboxCard({ agent, confinement }: { agent: Agent; confinement: Confinement }): ReactElement {
  const [isTurningOff, setTurningOff] = useState(false);
  const rules = rulesOf(agent.definition.sandbox);
  const problem = useQuery('sandbox.view', { agentId: agent.id }, confinement).value?.problem;
  const change = (revise: (setting: SandboxSetting) => SandboxSetting): Promise<boolean> =>
    attemptRevision(agent.id, ({ sandbox }) => ({ sandbox: revise(sandbox) }), 'Changed, from the next tick');

  return (
    <section aria-label="Sandbox" className="divide-y card">
      <header className="flex items-center gap-2.5 px-3.5 py-2.25">
        <div className="flex flex-1 flex-wrap gap-x-2">
          <h2 className="font-semibold">Sandbox</h2>
          <p className={confinement === 'full' ? 'text-muted' : 'text-warn'}>{SUMMARIES[confinement]}</p>
        </div>
        {rules === null ? (
          <Button onClick={() => change(() => true)}>Turn on</Button>
        ) : (
          <Button onClick={() => setTurningOff(true)}>Turn off…</Button>
        )}
      </header>
      {problem && (
        <p className="px-3.5 py-2.25 wrap-anywhere">
          {problem.cause} {withCode(problem.remedy)}
        </p>
      )}
      {rules &&
        LISTS.map((list) => (
          <WallRow
            key={list}
            list={list}
            values={rules[list]}
            onAdd={(values) => change((setting) => withOpening(setting, { list, values }))}
            onRemove={(values) => change((setting) => withoutOpening(setting, { list, values }))}
          />
        ))}
      {isTurningOff && (
        <ConfirmDialog
          title="Turn off its sandbox?"
          description="Its commands can then do whatever you can: read your keys, change any file, and answer its own approvals. The folders and hosts that you listed are forgotten."
          verb="Turn off"
          onConfirm={async () => setTurningOff(!(await change(() => false)))}
          onClose={() => setTurningOff(false)}
        />
      )}
    </section>
  );
}
