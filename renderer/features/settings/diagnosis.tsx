import type { ReactElement } from 'react';
import { desktop } from '../../state/api.ts';
import { shortPath } from '../../state/launch.ts';
import { useQuery } from '../../state/query.ts';
import { Button } from '../../ui/button.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';

/** What `tickwork doctor` prints. It looks again when `version` changes. */
export function Diagnosis({ version }: { version: string }): ReactElement {
  const { value, problem, refresh } = useQuery('app.doctor', {}, version);
  if (problem) return <ProblemNotice problem={problem} />;
  const claude = value?.claude.ok
    ? `${value.claude.value.version} at ${shortPath(value.claude.value.path)}`
    : 'Not usable';
  return (
    <>
      <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-1.5 card px-3.5 py-2.5 [&_dd]:wrap-anywhere [&_dt]:text-muted">
        <dt>Version</dt>
        <dd>{value ? claude : 'Looking…'}</dd>
        <dt>Who pays</dt>
        <dd>{value && (value.payer?.label ?? 'Unknown')}</dd>
        <dt>Sandbox</dt>
        <dd>{value && (value.noSandbox ? 'None on this machine' : 'Works')}</dd>
        <dt>Data folder</dt>
        <dd>
          <button
            className="text-left text-accent hover:underline"
            title="Show the folder"
            onClick={() => void desktop('dataFolder.show', {})}
          >
            {value ? shortPath(value.dataFolder) : 'Show'}
          </button>
        </dd>
      </dl>
      {[value?.noSandbox ?? [], value?.problems ?? []].flat().map((found) => (
        <ProblemNotice key={found.cause} problem={found} actions={<Button onClick={refresh}>Check again</Button>} />
      ))}
    </>
  );
}
