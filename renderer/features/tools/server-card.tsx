import { Circle, CircleDashed, type LucideIcon, Minus, Square, Triangle } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { describeServer } from '../../../shared/mcp/masking.ts';
import type { ServerEntry } from '../../../shared/mcp/parse-file.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { ServerState, ServerTest, ServerView } from '../../../shared/scope/overview.ts';
import { attempt } from '../../state/api.ts';
import { signIn } from '../../state/take-over.ts';
import { reviewTrust } from '../../state/trust.ts';
import { Button } from '../../ui/button.tsx';
import { type Tone, TONE_MARK, TONE_TEXT } from '../../ui/tone.ts';
import { withCode } from '../../ui/with-code.tsx';
import { Countdown } from '../status/status-line.tsx';
import { KeptSecretsLine } from './kept-secrets.tsx';
import type { McpDocument } from './mcp-document.ts';
import type { Scope } from './scope.ts';
import { ServerDialog } from './server-dialog.tsx';
import { ServerMenu } from './server-menu.tsx';
import { TestResult, testServer } from './test-result.tsx';
import { ToolList } from './tool-list.tsx';

const LOOKS: Record<ServerState | 'unsaved', { label: string; tone: Tone; Icon: LucideIcon; isSolid?: true }> = {
  connected: { label: 'Connected', tone: 'good', Icon: Circle, isSolid: true },
  connecting: { label: 'Connecting', tone: 'accent', Icon: CircleDashed },
  failed: { label: 'Down', tone: 'bad', Icon: Square, isSolid: true },
  'needs-sign-in': { label: 'Needs a sign-in', tone: 'warn', Icon: Triangle, isSolid: true },
  unapproved: { label: 'Waits for your review', tone: 'warn', Icon: Triangle, isSolid: true },
  disabled: { label: 'Switched off', tone: 'plain', Icon: Minus },
  'not-running': { label: 'Not running', tone: 'plain', Icon: Circle },
  unsaved: { label: 'Not saved yet', tone: 'accent', Icon: CircleDashed },
};

interface ServerCardProps {
  scope: Scope;
  mcp: McpDocument;
  name: string;
  /** Missing where the text does not have it, or cannot be parsed. */
  entry: ServerEntry | undefined;
  /** Missing until it is saved. */
  view: ServerView | undefined;
  isUnsaved: boolean;
  mistake: Problem | undefined;
}

export function ServerCard({ scope, mcp, name, entry, view, isUnsaved, mistake }: ServerCardProps): ReactElement {
  const [isEditing, setEditing] = useState(false);
  const [test, setTest] = useState<{ of: string | undefined; result: ServerTest } | null>(null);
  const written = entry && JSON.stringify(entry.written);
  const result = test !== null && test.of === written ? test.result : null;

  const state = isUnsaved || !view ? 'unsaved' : view.state;
  const { label, tone, Icon, isSolid } = LOOKS[state];
  const isOff = state === 'disabled';
  const problem = isOff ? undefined : ((isUnsaved ? undefined : view?.problem) ?? mistake);
  const summary = entry ? describeServer(entry.config) : view?.summary;
  const tested = result?.passed
    ? result.tools.map((tool) => ({ ...tool, calls: 0, lastCalledAt: null, isNew: false }))
    : [];
  // The card shows the file's entry, which must not pass for what the agent is running.
  const runsOtherVersion = !isUnsaved && !mcp.disk.isApplied && view !== undefined && view.summary !== summary;
  const isRemoved = entry === undefined && mcp.file.fatal === null;
  const known = view?.tools ?? [];

  async function runTest(): Promise<void> {
    setTest(null);
    setTest({ of: written, result: await testServer(scope.agentId, name, isUnsaved ? mcp.file.text : undefined) });
  }

  return (
    <section aria-label={`Server ${name}`} className="card">
      <header className="flex flex-wrap items-center justify-end gap-2 px-3.5 py-2.25">
        <div className="flex min-w-0 grow basis-full items-center gap-2 @xl:basis-0">
          <Icon
            size={11}
            strokeWidth={2.75}
            fill={isSolid ? 'currentColor' : 'none'}
            className={`shrink-0 ${TONE_MARK[tone]}`}
          />
          <h2 className={`max-w-2/3 shrink-0 truncate font-semibold ${isOff ? 'text-muted' : ''}`}>{name}</h2>
          <code className="truncate text-sm text-muted" title={summary}>
            {summary}
          </code>
        </div>
        <p role="status" className={`mr-auto ${TONE_TEXT[tone === 'good' ? 'plain' : tone]}`}>
          {label}
          {!isOff && (
            <span className="text-muted"> · {scope.optionalServers.includes(name) ? 'optional' : 'required'}</span>
          )}
        </p>
        {state === 'unapproved' ? (
          <Button onClick={() => reviewTrust(scope.agentId)}>Review</Button>
        ) : (
          <Button title="Starts a copy of it, and reads its tools and their descriptions" onClick={runTest}>
            Test
          </Button>
        )}
        <Button
          disabled={!entry}
          onClick={() => {
            setEditing(true);
          }}
        >
          Edit
        </Button>
        <ServerMenu
          scope={scope}
          mcp={mcp}
          name={name}
          entry={entry}
          tools={known}
          isOffInSettings={!!view?.disabledIn}
        />
      </header>
      {runsOtherVersion && (
        <p className="border-t px-3.5 py-2 wrap-anywhere text-warn">
          This entry is not applied. The agent has <code className="text-sm">{view.summary}</code>
        </p>
      )}
      {isRemoved && (
        <p className="border-t px-3.5 py-2 text-warn">
          Removed from .mcp.json. The agent keeps it until you review the file’s other changes.
        </p>
      )}
      {view?.disabledIn && (
        <p className="border-t px-3.5 py-2 text-sm wrap-anywhere text-muted">
          To switch it on, take it out of <code>disabledMcpjsonServers</code> in <code>{view.disabledIn}</code>.
        </p>
      )}
      {entry && <KeptSecretsLine entry={entry} disk={mcp.disk} />}
      {problem && <ServerProblem agentId={scope.agentId} problem={problem} view={isUnsaved ? undefined : view} />}
      {result && (
        <div className="border-t px-3.5 py-2">
          <TestResult
            result={result}
            onClose={() => {
              setTest(null);
            }}
          />
        </div>
      )}
      {!isOff && <ToolList scope={scope} tools={known.length === 0 || (isUnsaved && result) ? tested : known} />}
      {!isOff && !result && known.length > 0 && known.every(({ description }) => description === null) && (
        <p className="border-t px-3.5 py-2 text-sm text-muted">Test shows what each tool does.</p>
      )}
      {isEditing && entry && (
        <ServerDialog
          mcp={mcp}
          entry={entry}
          onClose={() => {
            setEditing(false);
          }}
        />
      )}
    </section>
  );
}

function ServerProblem(props: { agentId: number; problem: Problem; view: ServerView | undefined }): ReactElement {
  const { agentId, problem, view } = props;
  return (
    <div className="flex flex-wrap items-center justify-end gap-2 border-t px-3.5 py-2">
      <div className="min-w-56 flex-1 wrap-anywhere">
        <p className="line-clamp-6 whitespace-pre-line text-bad">{problem.cause}</p>
        <p className="text-muted">
          {withCode(problem.remedy)}{' '}
          {view?.retryAt && (
            <span className="whitespace-nowrap tabular-nums">
              Next try in <Countdown to={view.retryAt} />.
            </span>
          )}
        </p>
      </div>
      {view?.state === 'needs-sign-in' && (
        <Button variant="primary" onClick={() => signIn(agentId, view.name)}>
          Sign in
        </Button>
      )}
      {view?.retryAt && (
        <Button onClick={() => attempt('mcp.reconnect', { agentId, server: view.name })}>Reconnect</Button>
      )}
    </div>
  );
}
