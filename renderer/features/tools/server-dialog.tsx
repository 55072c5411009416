import { Eye, EyeOff } from 'lucide-react';
import { type ReactElement, useId, useState } from 'react';
import type { McpEdit } from '../../../shared/mcp/edit-file.ts';
import { MCP_FILE, type ServerEntry } from '../../../shared/mcp/parse-file.ts';
import { secretsOfServer } from '../../../shared/mcp/secrets.ts';
import { wellFormedPart } from '../../../shared/mcp/server-config.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { ServerTest } from '../../../shared/scope/overview.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { scrollIntoView } from '../../ui/scroll-into-view.ts';
import { Segmented } from '../../ui/segmented.tsx';
import { SubmitButtons } from '../../ui/submit-buttons.tsx';
import { KeepOutField } from './kept-secrets.tsx';
import type { McpDocument } from './mcp-document.ts';
import { type Paste, PasteFields } from './paste-fields.tsx';
import { ServerFields } from './server-fields.tsx';
import { editsFor, mistakesIn, type ServerErrors, valuesOfServer } from './server-form.ts';
import { TestResult, testServer } from './test-result.tsx';

const WAYS = [
  { value: 'paste', label: 'Paste a snippet' },
  { value: 'form', label: 'Fill in a form' },
] as const;

interface ServerDialogProps {
  mcp: McpDocument;
  /** Without one, a server is added. */
  entry?: ServerEntry;
  onClose: () => void;
}

export function ServerDialog({ mcp, entry: current, onClose }: ServerDialogProps): ReactElement {
  const formId = useId();
  const [entry] = useState(current);
  const [way, setWay] = useState<'paste' | 'form'>(entry ? 'form' : 'paste');
  const [values, setValues] = useState(() => valuesOfServer(entry));
  const [errors, setErrors] = useState<ServerErrors>({});
  const [paste, setPaste] = useState<Paste>({ text: '', servers: [] });
  const [isRevealed, setRevealed] = useState(false);
  const [keepsOut, setKeepsOut] = useState(true);
  const [outcome, setOutcome] = useState<{ problem?: Problem; test?: ServerTest }>({});
  const secrets = secretsOfServer(entry?.config ?? {});
  const names = way === 'form' ? [values.name.trim()] : paste.servers.map(({ name }) => name.trim());
  const entries =
    way === 'paste'
      ? paste.servers.map((server) => server.entry)
      : editsFor(values, entry).flatMap((edit) => ('entry' in edit ? [edit.entry] : []));
  const addsSecret = entries
    .flatMap((typed) => secretsOfServer(wellFormedPart(typed)))
    .some((secret) => !secrets.includes(secret));

  /** Null once the person has been shown what is missing. */
  function readEdits(): McpEdit[] | null {
    if (way === 'paste') {
      if (names.length > 0 && !names.includes('')) {
        return paste.servers.map((server) => ({ type: 'add', name: server.name.trim(), entry: server.entry }));
      }
      setPaste({ ...paste, error: paste.error ?? 'Paste a snippet, and give each of its servers a name.' });
      return null;
    }
    const mistakes = mistakesIn(values);
    setErrors(mistakes);
    if (Object.keys(mistakes).length > 0) return null;
    if (JSON.stringify(current?.written) === JSON.stringify(entry?.written)) return editsFor(values, entry);
    const cause = 'This server changed on disk while the form was open.';
    setOutcome({ problem: { code: 'mcp-conflict', cause, remedy: 'Cancel, and edit it as it is now.' } });
    return null;
  }

  async function submit(): Promise<void> {
    const edits = readEdits();
    const edited =
      edits && (await mcp.edit(edits, `${entry ? 'Changed' : 'Added'} ${names.join(', ')}`, keepsOut ? [] : names));
    if (edited?.ok) onClose();
    else if (edited) setOutcome({ problem: edited.problem });
  }

  async function test(): Promise<void> {
    setOutcome({});
    const edits = readEdits();
    const text = edits && mcp.preview(edits);
    if (text?.ok) setOutcome({ test: await testServer(mcp.agentId, names[0] ?? '', text.value) });
    else if (text) setOutcome({ problem: text.problem });
  }

  return (
    <Dialog
      wide
      title={entry ? `Edit ${entry.name}` : 'Add a server'}
      description={`It is written to ${MCP_FILE}, and the running agent gets it without a restart.`}
      onClose={onClose}
      footer={
        <>
          <div className="mr-auto flex gap-2">
            <Button disabled={names.length !== 1} onClick={test}>
              Test
            </Button>
            {secrets.length > 0 && (
              <Button
                variant="ghost"
                icon={isRevealed ? EyeOff : Eye}
                onClick={() => {
                  setRevealed(!isRevealed);
                }}
              >
                {isRevealed ? 'Hide secrets' : 'Show secrets'}
              </Button>
            )}
          </div>
          <SubmitButtons formId={formId} verb={entry ? 'Save' : 'Add'} onSubmit={submit} onCancel={onClose} />
        </>
      }
    >
      <form id={formId} className="space-y-3">
        {!entry && <Segmented label="How to add it" value={way} options={WAYS} onChange={setWay} />}
        {way === 'paste' ? (
          <PasteFields
            paste={paste}
            onChange={(next) => {
              setPaste(next);
              setOutcome({});
            }}
          />
        ) : (
          <ServerFields
            values={values}
            errors={errors}
            hidden={isRevealed ? [] : secrets}
            onChange={(changes) => {
              setValues({ ...values, ...changes });
              setErrors({});
              setOutcome({});
            }}
          />
        )}
        {addsSecret && <KeepOutField disk={mcp.disk} value={keepsOut} onChange={setKeepsOut} />}
        {(outcome.problem ?? outcome.test) && (
          <div ref={scrollIntoView}>
            {outcome.problem && <ProblemNotice problem={outcome.problem} />}
            {outcome.test && <TestResult result={outcome.test} />}
          </div>
        )}
      </form>
    </Dialog>
  );
}
