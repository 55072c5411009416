import { isAbsolute } from 'node:path';
import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { identifyFolder } from '../files/identify-folder.ts';
import { absolutePath } from '../files/real-path.ts';
import type { TriggerSource } from '../interfaces/trigger-source.ts';

/** What a schema cannot know: the other agents, and the disk. `current` is the agent that it would replace. */
export function checkDefinition(
  input: AgentDefinition,
  current: Agent | null,
  { agents, sources }: { agents: Agent[]; sources: TriggerSource[] },
): Result<AgentDefinition> {
  const folder = resolveFolder(input.folder);
  if (!folder.ok) return folder;
  const definition = { ...input, folder: folder.value };

  const namesake = agents.find((other) => other.definition.name === definition.name);
  if (namesake && namesake.id !== current?.id) {
    const cause = `The name "${definition.name}" is in use by the agent in ${namesake.definition.folder}.`;
    return fail('name-taken', cause, 'Choose another name, or remove that agent.');
  }
  // An agent whose folder is away for now can still be edited.
  const found = definition.folder === current?.definition.folder ? null : identifyFolder(definition.folder);
  if (found && !found.ok) return fail('bad-folder', found.problem.cause, 'Create it, or choose another folder.');
  return sources.map((source) => source.refuse?.(definition, current?.id ?? null)).find(Boolean) ?? ok(definition);
}

export function resolveFolder(folder: string): Result<string> {
  if (isAbsolute(folder) || /^~($|[/\\])/.test(folder)) return ok(absolutePath(folder, '/'));
  return fail('bad-folder', `The folder "${folder}" is not a full path.`, 'Give the whole path, or start it with ~.');
}
