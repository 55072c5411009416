import type { Place } from '../interfaces/workplace.ts';
import type { Spawner } from '../process/spawner.ts';

/** Every process that is started for an agent starts here. */
export function placeAt(cwd: string, env: Record<string, string>, spawner: Spawner): Place {
  return {
    cwd,
    env,
    spawn: ({ file, args, variables }) => spawner.spawn({ file, args, cwd, env: { ...env, ...variables } }),
    spawnOnPty: ({ variables, ...program }) => spawner.spawnOnPty({ ...program, cwd, env: { ...env, ...variables } }),
    runCommand: (line, limits) => spawner.run({ ...limits, file: line, args: [], shell: true, cwd, env }),
  };
}
