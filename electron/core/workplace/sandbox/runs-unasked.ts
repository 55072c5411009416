import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { BUILT_IN_TOOLS } from '../../../../shared/scope/built-in-catalogue.ts';
import { patternRules, rulingByName } from '../../../../shared/scope/rule-precedence.ts';

const SHELLS = BUILT_IN_TOOLS.filter(({ effect }) => effect === 'runs-commands').map(({ name }) => name);

/** Whether a command could run with no person's yes, the agent's or one of Tickwork's in its folder. */
export function runsUnasked(definition: AgentDefinition): boolean {
  const { tools, gate, check, until, worktree } = definition;
  return (
    SHELLS.some((shell) => rulingByName(tools, shell).verdict === 'allow') ||
    patternRules(tools).some(({ name, verdict }) => verdict === 'allow' && SHELLS.includes(name)) ||
    (gate !== null && 'command' in gate) ||
    check !== null ||
    until !== null ||
    (typeof worktree === 'object' && worktree.setup !== undefined)
  );
}
