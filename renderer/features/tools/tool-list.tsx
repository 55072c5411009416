import { ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ToolView } from '../../../shared/scope/overview.ts';
import { patternRules, rulingByName } from '../../../shared/scope/rule-precedence.ts';
import { VERDICTS } from '../../../shared/scope/tool-rules.ts';
import { type Scope, VERDICT_WORDS } from './scope.ts';
import { ToolRow } from './tool-row.tsx';

/** Enough for the built-ins that most agents use, and for the whole of a small server. */
const ALWAYS_SHOWN = 8;

/** Folds the end of a long list, but never a tool that is new, has been used, or has a rule of its own. */
export function ToolList({ scope, tools }: { scope: Scope; tools: ToolView[] }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const { rules } = scope;
  const hasOwnRule = (tool: string): boolean =>
    rulingByName(rules, tool).rule === tool || patternRules(rules).some(({ name }) => name === tool);
  const folded = tools
    .slice(ALWAYS_SHOWN)
    .filter(({ name, calls, isNew }) => calls === 0 && !isNew && !hasOwnRule(name));

  const counts = VERDICTS.map((verdict) => ({
    words: VERDICT_WORDS[verdict],
    count: folded.filter(({ name }) => rulingByName(rules, name).verdict === verdict).length,
  })).filter(({ count }) => count > 0);
  const gist = counts.map(({ words, count }) => `${counts.length === 1 ? 'all' : count} ${words}`).join(', ');

  return (
    <ul className="divide-y border-t empty:hidden">
      {tools
        .filter((tool) => showsAll || !folded.includes(tool))
        .map((tool) => (
          <ToolRow key={tool.name} scope={scope} tool={tool} />
        ))}
      {folded.length > 0 && (
        <li>
          <button
            aria-expanded={showsAll}
            className="flex h-9.5 w-full items-center gap-1.5 rounded-md px-3.5 text-muted -outline-offset-2 hover:text-ink"
            onClick={() => {
              setShowsAll(!showsAll);
            }}
          >
            <ChevronRight size={12} className={showsAll ? '-rotate-90' : ''} />
            {showsAll ? 'Show fewer' : `${folded.length} more, ${gist}`}
          </button>
        </li>
      )}
    </ul>
  );
}
