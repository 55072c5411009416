import { rm } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { isInside, realPath } from '../../files/real-path.ts';
import type { Spawner } from '../../process/spawner.ts';
import { pathOf } from '../paths.ts';
import { Trouble } from '../trouble.ts';
import { Camera } from './camera.ts';
import { CAPS } from './caps.ts';
import { GitStore } from './git-store.ts';

interface Needs {
  agentId: number;
  dataFolder: string;
  /** For a store other than the agent's own. */
  path?: string;
  standby: Spawner['standby'];
  baseEnv: () => Promise<Record<string, string>>;
}

export function snapshotsPath(dataFolder: string, agentId: number): string {
  return join(dataFolder, 'snapshots', String(agentId));
}

/** One agent's snapshots. All work on them takes its turn in one line. */
export class SnapshotStore {
  readonly git: GitStore;
  readonly #needs: Needs;
  #camera: Camera | null = null;
  #line: Promise<unknown> = Promise.resolve();

  constructor(needs: Needs) {
    const path = needs.path ?? snapshotsPath(needs.dataFolder, needs.agentId);
    this.#needs = needs;
    this.git = new GitStore({ path, standby: needs.standby, environment: needs.baseEnv });
  }

  inLine<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#line.then(work);
    this.#line = done.catch(() => undefined);
    return done;
  }

  /** Resolves once all that is in line now is done. */
  async caughtUp(): Promise<void> {
    await this.#line;
  }

  /** `folder` has its links resolved. */
  async cameraFor(folder: string): Promise<Camera> {
    if (realPath(folder) !== folder) {
      throw new Trouble('snapshot', `${folder} has been replaced by a link.`, 'Put the folder back in its place.');
    }
    if (this.#camera?.folder === folder) return this.#camera;
    const { HOME, USERPROFILE } = await this.#needs.baseEnv();
    const holdsHome = [HOME, USERPROFILE].some((home) => home && isInside(folder, realPath(home)));
    if (holdsHome || dirname(folder) === folder) {
      const remedy = 'Give the agent a folder of its own, or turn "snapshots" off.';
      throw new Trouble('folder-too-large', `${folder} is a home or a root folder.`, remedy);
    }
    const dataFolder = realPath(this.#needs.dataFolder);
    const dataPath = isInside(folder, dataFolder) ? pathOf(relative(folder, dataFolder).replaceAll(sep, '/')) : null;
    this.#camera = new Camera({ store: this.git, folder, dataPath, caps: CAPS });
    return this.#camera;
  }

  remove(): Promise<void> {
    return this.inLine(() => rm(this.git.path, { recursive: true, force: true, maxRetries: 5 }));
  }
}
