import type { CommandResult, Place } from '../interfaces/workplace.ts';
import { runToEnd } from '../process/run.ts';
import { neverStarted } from '../process/spawned.ts';
import type { Spawner } from '../process/spawner.ts';

/** Every process that is started for an agent starts here. Its sandbox puts the walls around this. */
export function placeAt(cwd: string, env: Record<string, string>, spawner: Spawner): Place {
  return {
    cwd,
    env,
    sandbox: null,
    spawn: ({ file, args, variables }) => spawner.spawn({ file, args, cwd, env: { ...env, ...variables } }),
    spawnOnPty: ({ variables, ...program }) => spawner.spawnOnPty({ ...program, cwd, env: { ...env, ...variables } }),
    runCommand: async (line, options) => ({
      ...(await spawner.run({ ...options, file: line, args: [], shell: true, cwd, env })),
      stops: [],
    }),
  };
}

export async function refusedCommand(why: string): Promise<CommandResult> {
  return { ...(await runToEnd(neverStarted(why), { timeoutMs: Infinity })), stops: [] };
}
