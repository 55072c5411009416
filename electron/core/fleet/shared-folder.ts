import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { RunningAgent } from '../agent/running-agent.ts';
import { realPath } from '../files/real-path.ts';

export function sharedFolderWarnings(
  definition: AgentDefinition,
  others: Pick<RunningAgent, 'definition' | 'runner'>[],
): Problem[] {
  if (definition.worktree !== false) return [];
  const folder = realPath(definition.folder);
  const names = others
    .filter(({ runner }) => runner.state.want !== 'stopped')
    .map((other) => other.definition())
    .filter((other) => other.worktree === false && realPath(other.folder) === folder)
    .map((other) => `"${other.name}"`);
  if (names.length === 0) return [];
  return [
    {
      code: 'shared-folder',
      cause: `It shares its folder with ${names.join(', ')}, so they can overwrite each other's edits and control files.`,
      remedy: 'Turn on "worktree" to give each a checkout of its own.',
    },
  ];
}
