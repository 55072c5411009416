import { ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted } from '../../../shared/format.ts';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { withReadOnlyMark, withToolVerdict } from '../../../shared/scope/edit-rules.ts';
import type { ToolView } from '../../../shared/scope/overview.ts';
import { isMarkedReadOnly, patternRules, rulingByName } from '../../../shared/scope/rule-precedence.ts';
import { type ToolRules, type Verdict, VERDICTS } from '../../../shared/scope/tool-rules.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { attempt } from '../../state/api.ts';
import { useToday } from '../../state/clock.ts';
import { Badge } from '../../ui/badge.tsx';
import { CheckField } from '../../ui/field.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { NewRule, RuleList } from './rule-list.tsx';
import { type Scope, VERDICT_OPTIONS } from './scope.ts';

const HINTS = {
  'read-only': { label: 'Read-only', tone: 'good' },
  destructive: { label: 'Destructive', tone: 'bad' },
  'runs-commands': { label: 'Runs commands', tone: 'bad' },
} as const;

const PATTERN_HEADINGS: Record<Verdict, string> = { allow: 'Always allowed', ask: 'Asks for', off: 'Never' };
const PATTERN_EXAMPLES = { command: 'git diff *', path: 'docs/**', url: 'domain:example.com', name: 'Explore' };

interface ToolRowProps {
  scope: Scope;
  tool: ToolView;
}

export function ToolRow({ scope, tool }: ToolRowProps): ReactElement {
  const { agentId, rules } = scope;
  const { name, label, calls, isNew } = tool;
  const [isOpen, setOpen] = useState(false);
  const hint = isMarkedReadOnly(rules, name) ? 'read-only' : tool.hint;

  function choose(verdict: Verdict): void {
    void scope.change((current) => withToolVerdict(current, name, verdict));
    if (isNew) void attempt('scope.acknowledge', { agentId, tools: [name] });
  }

  return (
    <li aria-label={label}>
      <div className="flex min-h-10.5 items-center gap-2.5 pr-3.5">
        <button
          aria-expanded={isOpen}
          className="group flex min-w-0 flex-1 flex-col justify-center gap-x-3 self-stretch rounded-sm py-1.5 pl-3.5 text-left -outline-offset-2 @2xl:flex-row @2xl:items-center @2xl:justify-start"
          onClick={() => {
            setOpen(!isOpen);
          }}
        >
          <span className="flex max-w-full shrink-0 items-center gap-1.5 font-mono text-sm @2xl:max-w-2/3 @2xl:min-w-34">
            <ChevronRight
              size={12}
              className="shrink-0 text-faint group-hover:text-ink group-aria-expanded:rotate-90"
            />
            <span className="truncate">{label}</span>
          </span>
          <span className="max-w-full truncate pl-4.5 text-sm text-muted empty:hidden @2xl:pl-0 @2xl:text-base">
            {describePatterns(rules, name) || tool.description}
          </span>
        </button>
        {isNew && <Badge tone="accent">New</Badge>}
        <div className="flex shrink-0 flex-col items-end gap-x-2.5 py-1 @lg:flex-row @lg:items-center">
          {hint !== null && <Badge tone={HINTS[hint].tone}>{HINTS[hint].label}</Badge>}
          <span className="text-right text-sm text-muted tabular-nums @lg:min-w-16 @lg:text-base">
            {calls === 0 ? 'No calls' : counted(calls, 'call')}
          </span>
        </div>
        <Segmented
          label={label}
          value={rulingByName(rules, name).verdict}
          options={VERDICT_OPTIONS}
          onChange={choose}
        />
      </div>
      {isOpen && <ToolDetail scope={scope} tool={tool} />}
    </li>
  );
}

function ToolDetail({ scope, tool: { name, description, hint, lastCalledAt } }: ToolRowProps): ReactElement {
  const today = useToday();
  const { rule } = rulingByName(scope.rules, name);
  const kind = findBuiltIn(name)?.subject?.kind;
  return (
    <div className="space-y-2.5 pr-3.5 pb-3.5 pl-8">
      <div className="text-muted">
        <p className="line-clamp-12 wrap-anywhere whitespace-pre-line">
          {description ?? 'Test its server to see what it does.'}
        </p>
        <p className="text-sm wrap-anywhere">
          {rule === null ? 'Follows the default.' : `Set by the rule ${rule}.`}
          {kind === 'path' && scope.rules.default !== 'allow' && ' Allow means inside the agent’s folder.'}
          {lastCalledAt !== null && ` Last called ${formatMoment(lastCalledAt, today)}.`}
        </p>
      </div>
      {hint !== 'read-only' && (
        <CheckField
          label="Count it as read-only"
          hint="A tick that makes only such calls is idle. This does not limit the tool."
          value={isMarkedReadOnly(scope.rules, name)}
          onChange={(isReadOnly) => void scope.change((rules) => withReadOnlyMark(rules, name, isReadOnly))}
        />
      )}
      <RuleList scope={scope} matches={(listed) => listed.name === name && listed.pattern !== null} />
      {kind !== undefined && (
        <NewRule
          scope={scope}
          label={`New pattern for ${name}`}
          placeholder={`A pattern, such as ${PATTERN_EXAMPLES[kind]}`}
          toRule={(typed) => (typed.startsWith(`${name}(`) ? typed : `${name}(${typed})`)}
        />
      )}
    </div>
  );
}

/** `Always allowed: git status, git diff *`. Empty for a tool with no patterns. */
function describePatterns(rules: ToolRules, tool: string): string {
  const own = patternRules(rules).filter(({ name }) => name === tool);
  return VERDICTS.flatMap((verdict) => {
    const patterns = own.filter((rule) => rule.verdict === verdict).map(({ pattern }) => pattern);
    return patterns.length === 0 ? [] : [`${PATTERN_HEADINGS[verdict]}: ${patterns.join(', ')}`];
  }).join(' · ');
}
