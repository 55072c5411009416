import { FileText } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { setPromptFile } from '../../state/definitions.ts';
import { useLedgerChanges } from '../../state/fleet.ts';
import { useQuery } from '../../state/query.ts';
import { toast } from '../../state/toasts.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/field.tsx';
import { withCode } from '../../ui/with-code.tsx';

const USUAL_FILE = 'TICK.md';

export function PromptFileButton({ agent: { id, definition } }: { agent: Agent }): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  const [error, setError] = useState<string>();
  const edit = (text: string | null): void => {
    setTyped(text);
    setError(undefined);
  };

  async function choose(file: string | null): Promise<void> {
    const result = await setPromptFile(id, file);
    if (!result.ok) {
      setError(describeProblem(result.problem));
      return;
    }
    edit(null);
    toast(file === null ? 'The prompt is kept in Tickwork again' : `The prompt follows ${file}`);
  }

  return (
    <>
      <IconButton
        small
        icon={FileText}
        label="Keep the prompt in a file"
        onClick={() => edit(definition.promptFile ?? USUAL_FILE)}
      />
      {typed !== null && (
        <Dialog
          title="Keep the prompt in a file"
          description="Edit it in any editor, and the next tick uses what you saved. An agent that may write files can rewrite it too, so each change is a version here and a note in the timeline."
          onClose={() => edit(null)}
          footer={
            <>
              {definition.promptFile !== null && <Button onClick={() => choose(null)}>Stop using the file</Button>}
              <Button variant="primary" disabled={typed.trim() === ''} onClick={() => choose(typed.trim())}>
                Use this file
              </Button>
            </>
          }
        >
          <TextField
            mono
            label="File in the agent’s folder"
            hint="A new file starts with the saved prompt. The text of an existing one becomes the prompt."
            value={typed}
            error={error}
            onChange={edit}
          />
        </Dialog>
      )}
    </>
  );
}

/** A stopped agent's file is not watched, so it is also read when the person comes back from their editor. */
export function PromptFileStatus({ agent: { id, promptVersion }, file }: { agent: Agent; file: string }): ReactElement {
  const version = `${file} ${promptVersion} ${useLedgerChanges(id)}`;
  const { value: problem, refresh } = useQuery('promptFile.check', { agentId: id }, version);
  useEffect(() => {
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [refresh]);
  return problem ? (
    <p role="alert" className="text-sm wrap-anywhere text-warn">
      {problem.cause} {withCode(problem.remedy)} Until then, ticks use v{promptVersion}.
    </p>
  ) : (
    <p className="text-sm wrap-anywhere text-muted">
      Follows <code>{file}</code>. Saving here writes the file.
    </p>
  );
}
