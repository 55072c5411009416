import type { ReactElement } from 'react';
import type { ToolView } from '../../../shared/scope/overview.ts';
import { rulingByName } from '../../../shared/scope/rule-precedence.ts';
import type { Scope } from './scope.ts';
import { ToolList } from './tool-list.tsx';

export function BuiltInCard(props: { scope: Scope; tools: ToolView[]; isConfined: boolean }): ReactElement {
  const { scope, tools, isConfined } = props;
  const runsAnything = !isConfined && rulingByName(scope.rules, 'Bash').verdict === 'allow';
  return (
    <section aria-label="Built into Claude Code" className="card">
      <header className="flex flex-wrap gap-x-2 px-3.5 py-2.25">
        <h2 className="font-semibold">Built into Claude Code</h2>
        <p className={runsAnything ? 'text-warn' : 'text-muted'}>
          {runsAnything
            ? 'With Bash allowed and no sandbox, it can do whatever you can'
            : '.mcp.json does not limit these'}
        </p>
      </header>
      <ToolList scope={scope} tools={tools} />
    </section>
  );
}
