import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { compare } from '../../electron/core/changes/diff/difference.ts';
import { onDisk } from '../../electron/core/changes/paths.ts';
import { Camera } from '../../electron/core/changes/snapshots/camera.ts';
import { CAPS } from '../../electron/core/changes/snapshots/caps.ts';
import { GitStore } from '../../electron/core/changes/snapshots/git-store.ts';
import { applyPlan } from '../../electron/core/changes/undo/apply.ts';
import { propose } from '../../electron/core/changes/undo/plan.ts';
import { newSpawnerId } from '../../electron/core/process/marker.ts';
import { Standby } from '../../electron/core/process/standby.ts';
import { GIT_ENV } from './git.ts';

/** Its shells end with the process of the tests. */
export const standby = new Standby(newSpawnerId());

/** Real snapshots of a folder, with no supervisor around them. The store lies in `root`. */
export function snapshotsOf({ root, folder }, { caps = {}, env = { PATH: GIT_ENV.PATH } } = {}) {
  const store = new GitStore({ path: join(root, 'store'), standby, environment: async () => env });
  const camera = new Camera({ store, folder, dataPath: null, caps: { ...CAPS, ...caps } });

  async function turn(work) {
    const before = await camera.takeOpening();
    await work();
    return compare(store, before, await camera.take());
  }

  /** Takes a turn's difference for an undo, or an undo's plan for a redo. */
  async function takeBack(past, { force = false } = {}) {
    const proposal = await propose(store, camera, past, force);
    if (proposal.conflicts.length === 0) await applyPlan(store, folder, proposal.plan);
    return proposal;
  }

  return { store, camera, turn, takeBack };
}

/** Every byte, mode, link and folder, by path. */
export function contentsOf(folder: string, under = ''): Record<string, string> {
  const contents = {};
  for (const name of readdirSync(onDisk(folder, under), 'latin1')) {
    const path = under + name;
    const file = onDisk(folder, path);
    const stats = lstatSync(file);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) contents[path] = `link ${readlinkSync(file, 'latin1')}`;
    else if (stats.isDirectory()) Object.assign(contents, { [`${path}/`]: mode }, contentsOf(folder, `${path}/`));
    else contents[path] = `${mode} ${readFileSync(file, 'latin1')}`;
  }
  return contents;
}
