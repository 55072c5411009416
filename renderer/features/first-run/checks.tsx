import { CircleAlert, CircleCheck, CircleDashed, RotateCw } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { Diagnosis } from '../../../shared/api/app.ts';
import type { Problem } from '../../../shared/problem.ts';
import { shortPath } from '../../state/launch.ts';
import { openScreen } from '../../state/navigation.ts';
import type { Query } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { Section } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { withCode } from '../../ui/with-code.tsx';

const LOOKS = {
  passed: { Icon: CircleCheck, colour: 'text-good-mark', word: 'Passed' },
  failed: { Icon: CircleAlert, colour: 'text-bad-mark', word: 'Failed' },
  unknown: { Icon: CircleDashed, colour: 'text-faint', word: 'Not checked' },
};

/** What was found, what is wrong, or null where it cannot be told yet. */
type Finding = string | Problem | null;

export function Checks({ doctor: { value, problem, refresh } }: { doctor: Query<Diagnosis> }): ReactElement {
  const findings = findingsOf(value);
  const hasFailed = value !== undefined && findings.some(([, finding]) => typeof finding !== 'string');
  // The remedies are carried out in a terminal, and the person then comes back.
  useEffect(() => {
    if (hasFailed) window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [hasFailed, refresh]);

  const again = (
    <Button icon={RotateCw} onClick={refresh}>
      Check again
    </Button>
  );
  if (problem) return <ProblemNotice problem={problem} actions={again} />;
  return (
    <Section title="This computer">
      <ul className="divide-y card">
        {findings.map(([label, finding]) => (
          <Check key={label} label={label} finding={finding} waiting={value ? 'Not checked yet' : 'Checking…'} />
        ))}
      </ul>
      {hasFailed && (
        <div className="flex gap-2">
          {again}
          {!value.claude.ok && (
            <Button variant="ghost" onClick={() => openScreen('settings')}>
              Give its path in the settings
            </Button>
          )}
        </div>
      )}
    </Section>
  );
}

function findingsOf(diagnosis: Diagnosis | undefined): [string, Finding][] {
  const { claude, payer, problems, noSandbox } = diagnosis ?? {};
  const found = claude?.ok ? claude.value : null;
  const fault = claude?.ok === false ? claude.problem : null;
  const isTooOld = fault?.code === 'claude-too-old';
  const paying = payer && `${payer.label}${payer.overridesLogin ? ', in place of your subscription' : ''}`;
  return [
    ['Claude Code', isTooOld ? 'Found' : (fault ?? (found && shortPath(found.path)))],
    ['Version', isTooOld ? fault : (found?.version ?? null)],
    ['Login', problems?.find(({ code }) => code === 'signed-out') ?? (paying ? `Billed to: ${paying}` : null)],
    ['Sandbox', noSandbox === undefined ? null : sandboxFinding(noSandbox)],
  ];
}

function sandboxFinding(lack: Problem | null): Finding {
  if (lack === null) return 'Works: an agent’s commands can change only its own folder';
  return { ...lack, cause: `${lack.cause} Agents that could run a command unasked will be held.` };
}

function Check({ label, finding, waiting }: { label: string; finding: Finding; waiting: string }): ReactElement {
  const isProblem = finding !== null && typeof finding !== 'string';
  const { Icon, colour, word } = LOOKS[finding === null ? 'unknown' : isProblem ? 'failed' : 'passed'];
  return (
    <li className="flex gap-2.5 px-3.5 py-2">
      <Icon size={15} role="img" aria-label={word} className={`mt-0.5 shrink-0 ${colour}`} />
      <span className="w-26 shrink-0 font-medium">{label}</span>
      {isProblem ? (
        <div role="alert" className="min-w-0 wrap-anywhere">
          <p className="text-muted">{withCode(finding.cause)}</p>
          <p>{withCode(finding.remedy)}</p>
        </div>
      ) : (
        <span className="truncate text-muted" title={finding ?? undefined}>
          {finding ?? waiting}
        </span>
      )}
    </li>
  );
}
