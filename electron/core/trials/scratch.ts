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
  configuration: Pick<FolderConfiguration, 'read'>;
  approved: ConfigurationFiles;
}

/** In the empty folder `root`. With no `kept`, of the folder as it is now. */
export async function openScratch(root: string, kept: Start | null, needs: ScratchNeeds): Promise<Scratch> {
  const { agentId, dataFolder, spawner, cwd, definition, environment, configuration, approved } = needs;
  const around = { spawner, env: needs.baseEnv };
  const snapshots = new ScratchStore({ path: join(root, 'snapshots'), agentId, dataFolder, around });
  const start = kept ?? (await snapshots.takeNow(realPath(cwd)));
  const { folder } = start;
  const { copy, programs, missing } = await makeCopy(start, join(root, 'in'), {
    snapshots,
    around,
    configuration,
    approved,
  });
  const paths = pathMap(folder, copy, realPath(cwd) === folder ? [cwd] : [], environment.env.HOME);
  const moved = { ...environment, env: { ...environment.env, ...paths.toCopy(definition.env) } };
  const place = await scratchPlace({ root, copy, folder, definition, environment: moved, programs }, needs);
  return { root, folder, place, paths, snapshots, missing };
}
