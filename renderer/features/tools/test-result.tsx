import { Check, CircleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../../shared/format.ts';
import type { ServerTest } from '../../../shared/scope/overview.ts';
import { call } from '../../state/api.ts';
import { IconButton } from '../../ui/button.tsx';
import { Output } from '../../ui/output.tsx';
import { withCode } from '../../ui/with-code.tsx';

/** With `text`, the server is taken from that draft. A test that cannot be begun reads as one that failed. */
export async function testServer(agentId: number, server: string, text?: string): Promise<ServerTest> {
  const tested = await call('mcp.test', { agentId, server, text });
  return tested.ok ? tested.value : { passed: false, problem: tested.problem, stderr: '' };
}

export function TestResult({ result, onClose }: { result: ServerTest; onClose?: () => void }): ReactElement {
  const Icon = result.passed ? Check : CircleAlert;
  return (
    <div role="status" aria-label="Test result" className="flex items-start gap-2">
      <Icon size={14} className={`mt-0.75 shrink-0 ${result.passed ? 'text-good-mark' : 'text-bad-mark'}`} />
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        {result.passed ? (
          <p>
            Test passed: {counted(result.tools.length, 'tool')}
            {result.serverInfo !== null && <span className="text-muted"> · {result.serverInfo}</span>}
          </p>
        ) : (
          <>
            <p>Test failed. {result.problem.cause}</p>
            <p className="text-muted">{withCode(result.problem.remedy)}</p>
            {result.stderr !== '' && (
              <div className="rounded-md bg-hover/50 px-2.5 py-1.5">
                <Output text={result.stderr} />
              </div>
            )}
          </>
        )}
      </div>
      {onClose && <IconButton small icon={X} label="Close the test result" className="-my-0.5" onClick={onClose} />}
    </div>
  );
}
