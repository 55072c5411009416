import type { ReactElement } from 'react';
import type { Diagnostic } from '../../../shared/mcp/diagnostic.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { withCode } from '../../ui/with-code.tsx';
import type { FileCheck } from './mcp-check.ts';
import type { McpDocument } from './mcp-document.ts';

const COLOURS: Record<Diagnostic['severity'], string> = { error: 'text-bad', warning: 'text-warn', note: 'text-ink' };

interface DiagnosticListProps {
  mcp: McpDocument;
  check: FileCheck;
  onGoTo: (diagnostic: Diagnostic) => void;
}

/** What is wrong in the file, and below it the mends that take one click. */
export function DiagnosticList({
  mcp,
  check: { diagnostics, envFileOffer },
  onGoTo,
}: DiagnosticListProps): ReactElement {
  const { shape } = mcp.file;

  async function convert(): Promise<void> {
    const converted = await mcp.edit([{ type: 'convert' }], 'Moved the servers under "mcpServers"');
    if (!converted.ok) toastProblem(converted.problem);
  }

  return (
    <>
      <ul aria-label="Diagnostics" className="max-h-1/3 shrink-0 space-y-1.5 overflow-y-auto empty:hidden">
        {diagnostics.map((diagnostic, index) => (
          <li key={index}>
            <button
              className="group rounded-sm text-left text-sm wrap-anywhere -outline-offset-2"
              onClick={() => {
                onGoTo(diagnostic);
              }}
            >
              <span className={`group-hover:underline ${COLOURS[diagnostic.severity]}`}>
                Line {diagnostic.line}, column {diagnostic.column}: {withCode(diagnostic.cause)}
              </span>{' '}
              <span className="text-muted">{withCode(diagnostic.remedy)}</span>
            </button>
          </li>
        ))}
      </ul>
      {shape !== 'mcpServers' && (
        <Button onClick={convert}>{shape === 'servers' ? 'Convert to "mcpServers"' : 'Wrap in "mcpServers"'}</Button>
      )}
      {envFileOffer && (
        <div className="flex shrink-0 items-center gap-2 card px-3 py-2">
          <p className="min-w-0 flex-1 text-sm wrap-anywhere">
            The folder’s {envFileOffer.envFile} sets {envFileOffer.variables.join(', ')}.
          </p>
          <Button
            onClick={() =>
              attemptRevision(
                mcp.agentId,
                () => ({ envFile: envFileOffer.envFile }),
                `The agent now reads ${envFileOffer.envFile}`,
              )
            }
          >
            Use {envFileOffer.envFile}
          </Button>
        </div>
      )}
    </>
  );
}
