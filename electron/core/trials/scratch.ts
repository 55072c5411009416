import { join } from 'node:path';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { ScratchStore, type Start } from '../changes/scratch-store.ts';
import { realPath } from '../files/real-path.ts';
import type { ConfigurationFiles, FolderConfiguration } from '../interfaces/folder-configuration.ts';
import type { AgentEnvironment } from '../workplace/environment.ts';
import { type ScratchPlace, scratchPlace, type ScratchPlaceNeeds } from '../workplace/scratch/scratch-place.ts';
import { makeCopy } from './make-copy.ts';
import { type PathMap, pathMap } from './path-map.ts';

/** A copy of the folder, ready to work in. */
export interface Scratch {
  /** Holds the copy, and all else of the run. */
  root: string;
  /** The real one. */
  folder: string;
  place: ScratchPlace;
  paths: PathMap;
  snapshots: ScratchStore;
  /** The ignored folders that the copy lacks. */
  missing: string[];
}

export interface ScratchNeeds extends ScratchPlaceNeeds {
  /** Where the agent works now. */
  cwd: string;
  definition: AgentDefinition;
  environment: AgentEnvironment;
  baseEnv: Record<string, string>;
  configuration: Pick<FolderConfiguration, 'read' | 'copyInstructionsAbove'>;
  approved: ConfigurationFiles;
}

/** Of the inherited variables, only these are moved. Others may say where the agent's program keeps its login. */
const IMPORT_PATHS = ['PYTHONPATH', 'NODE_PATH', 'RUBYLIB', 'PERL5LIB', 'CLASSPATH'];

/** In the empty folder `root`. With no `kept`, of the folder as it is now. */
export async function openScratch(root: string, kept: Start | null, needs: ScratchNeeds): Promise<Scratch> {
  const { agentId, dataFolder, spawner, cwd, definition, environment, configuration, approved } = needs;
  const around = { spawner, env: needs.baseEnv };
  const snapshots = new ScratchStore({
    path: join(root, 'snapshots'),
    agentId,
    dataFolder,
    around,
    standby: spawner.standby,
  });
  const start = kept ?? (await snapshots.takeNow(realPath(cwd)));
  const { folder } = start;
  const { copy, paths, programs, missing } = await makeCopy(start, join(root, 'in'), {
    snapshots,
    around,
    configuration,
    approved,
    mapTo: (copy) => pathMap(folder, copy, realPath(cwd) === folder ? [cwd] : [], environment.env.HOME),
  });
  const names = [...Object.keys(definition.env), ...environment.namesInFile, ...IMPORT_PATHS];
  const { hidden } = needs.driverSecrets(environment.env);
  const given = Object.fromEntries(
    Object.entries(environment.env).filter(([name, value]) => names.includes(name) && !hidden.includes(value)),
  );
  const moved = { ...environment, env: { ...environment.env, ...paths.toCopy(given) } };
  const place = await scratchPlace({ root, copy, folder, definition, environment: moved, programs }, needs);
  return { root, folder, place, paths, snapshots, missing };
}
