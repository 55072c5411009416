import { CircleAlert, CircleCheck, CircleDashed } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { FolderFacts } from '../../../shared/api/folder.ts';
import { counted } from '../../../shared/format.ts';
import { mcpToolPrefix } from '../../../shared/mcp/tool-name.ts';
import { describeProblem, type Result } from '../../../shared/problem.ts';
import { CheckField } from '../../ui/field.tsx';
import { Notice } from '../../ui/notice.tsx';
import type { Form } from '../agent-form/agent-fields.tsx';

const ENV_FILE = '.env';

/** What the chosen folder holds, and what the template needs that it lacks. */
export function FolderFindings(props: { facts: FolderFacts; template: AgentDefinition; form: Form }): ReactElement {
  const { facts, template, form } = props;
  const lack = lackOf(facts, template);
  return (
    <>
      <ul aria-label="Found in the folder" className="space-y-1 card px-3 py-2">
        <Finding file=".mcp.json" fact={facts.servers}>
          {(names) => (
            <span className="truncate">
              {[counted(names.length, 'server'), names.join(', ')].filter(Boolean).join(': ')}
            </span>
          )}
        </Finding>
        <Finding file={ENV_FILE} fact={facts.variables}>
          {(names) => (
            <>
              <span className="flex-1 truncate" title={names.join(', ')}>
                {counted(names.length, 'variable')}
              </span>
              <CheckField
                label="Give them to the agent"
                value={form.values.envFile === ENV_FILE}
                onChange={(isGiven) => form.edit('envFile', isGiven ? ENV_FILE : '')}
              />
            </>
          )}
        </Finding>
        <Finding file="CLAUDE.md" fact={facts.instructionLines}>
          {(lines) => `${counted(lines, 'line')} of instructions`}
        </Finding>
      </ul>
      {lack !== null && <Notice>{lack}</Notice>}
    </>
  );
}

function Finding<Fact>(props: {
  file: string;
  fact: Result<Fact> | null;
  children: (fact: Fact) => ReactNode;
}): ReactElement {
  const { file, fact, children } = props;
  const [Icon, colour] =
    fact === null
      ? [CircleDashed, 'text-faint']
      : fact.ok
        ? [CircleCheck, 'text-good-mark']
        : [CircleAlert, 'text-bad-mark'];
  return (
    <li className="flex gap-2">
      <Icon size={14} className={`mt-0.75 shrink-0 ${colour}`} />
      <code className="w-22 shrink-0 text-sm/5">{file}</code>
      {fact === null && <span className="text-muted">Not found</span>}
      {fact?.ok === false && <span className="wrap-anywhere text-bad">{describeProblem(fact.problem)}</span>}
      {fact?.ok && children(fact.value)}
    </li>
  );
}

function lackOf({ isInRepository, servers }: FolderFacts, { worktree, gate }: AgentDefinition): string | null {
  if (worktree !== false && !isInRepository) {
    return 'This template works in a git worktree, and the folder is in no repository. Choose one that is.';
  }
  if (gate === null || !('tool' in gate)) return null;
  const hasServer = servers?.ok && servers.value.some((name) => gate.tool.startsWith(mcpToolPrefix(name)));
  return hasServer
    ? null
    : `No server here fits ${gate.tool}. Name another tool below, or create the agent and add its server under Tools.`;
}
