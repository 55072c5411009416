import { Lightbulb, TriangleAlert } from 'lucide-react';
import { type ReactElement, useDeferredValue, useMemo } from 'react';
import { mentionsIn, namesNoAction, type Toolbox } from '../../../shared/agent/prompt-advice.ts';
import { openAgent } from '../../state/navigation.ts';

const MAX_WARNINGS = 3;

export function PromptAdvice(props: { agentId: number; text: string; toolbox: Toolbox }): ReactElement {
  const { agentId, toolbox } = props;
  const text = useDeferredValue(props.text);
  const mentions = useMemo(() => mentionsIn(text, toolbox), [text, toolbox]);
  const warnings = [...new Set(mentions.flatMap(({ warning }) => warning ?? []))];
  const example = toolbox.tools.find(
    ({ name, source, isOff }) => name.startsWith('mcp__') && source !== 'Tickwork' && !isOff,
  );
  return (
    <div role="status" aria-label="Advice on the prompt" className="space-y-1.5 text-sm wrap-anywhere empty:hidden">
      {warnings.slice(0, MAX_WARNINGS).map((warning) => (
        <p key={warning} className="flex gap-1.5 text-warn">
          <TriangleAlert size={13} className="mt-0.75 shrink-0" />
          <span>
            {warning}{' '}
            <button className="underline underline-offset-2" onClick={() => openAgent(agentId, 'tools')}>
              See its tools
            </button>
          </span>
        </p>
      ))}
      {toolbox.tools.length > 0 && namesNoAction(text, mentions) && (
        <p className="flex gap-1.5 text-muted">
          <Lightbulb size={13} className="mt-0.75 shrink-0" />
          This names no action, so a tick may end without doing anything. Start with a first step, such as “
          {example ? `Call ${example.label}` : 'Read TODO.md'}”.
        </p>
      )}
    </div>
  );
}
