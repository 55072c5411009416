import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { rulesOf } from '../../../../shared/sandbox/rules.ts';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import { isInside, realPath } from '../../files/real-path.ts';
import { linkPastWalls } from '../../files/wall-at.ts';
import type { DriverSecrets, Place } from '../../interfaces/workplace.ts';
import type { Spawner } from '../../process/spawner.ts';
import type { AgentEnvironment } from '../environment.ts';
import { placeAt, refusedCommand } from '../place.ts';
import { buildWalls } from '../sandbox/build-walls.ts';
import { Enclosure } from '../sandbox/enclosure.ts';
import { ownFoldersOf } from '../sandbox/own-folders.ts';
import { Placeholders } from '../sandbox/placeholders.ts';
import type { SandboxProbe } from '../sandbox/probe.ts';
import { repositoryOf } from '../sandbox/repository.ts';
import { link } from './borrow.ts';
import { importFromCopy } from './python-imports.ts';

export interface ScratchSite {
  /** Holds the copy, and all else that may be written. */
  root: string;
  copy: string;
  /** What it is a copy of. */
  folder: string;
  definition: AgentDefinition;
  environment: AgentEnvironment;
  /** In the copy, what the agent's program may run unconfined. */
  programs: string[];
}

export interface ScratchPlaceNeeds {
  agentId: number;
  dataFolder: string;
  spawner: Spawner;
  probe: Pick<SandboxProbe, 'look'>;
  driverSecrets: (env: Record<string, string>) => DriverSecrets;
}

export interface ScratchPlace extends Place {
  sandbox: Enclosure | null;
  /** They hold for the file tools also where there is no sandbox. */
  walls: Walls;
  beforeCommand: () => void;
  /** Once nothing runs there. */
  tidy: () => void;
}

/** In an agent's cache, the packages that a build reads from there. */
const INSTALLED_IN_CACHE = ['go/pkg/mod', 'yarn-berry/cache'];

/** Whatever the agent's own sandbox opens, commands here have no network and write only to the copy. */
export async function scratchPlace(site: ScratchSite, needs: ScratchPlaceNeeds): Promise<ScratchPlace> {
  const { root, copy, folder, definition, environment } = site;
  const { agentId, dataFolder, spawner } = needs;
  const temp = join(root, 't');
  const forPython = await importFromCopy({ folder, copy, kept: join(temp, 'python') }, environment.env);
  const env = { ...environment.env, ...forPython };
  const own = { kept: root, cache: join(root, 'cache'), temp, commandTemp: join(temp, 'tmp'), name: 'trial' };
  const agentCache = ownFoldersOf(dataFolder, agentId).cache;
  const installed = INSTALLED_IN_CACHE.filter((path) => existsSync(join(agentCache, path)));
  for (const path of installed) await link(join(agentCache, path), join(own.cache, path));

  const driver = needs.driverSecrets(env);
  const rules = { hosts: [], write: [], outside: [], read: rulesOf(definition.sandbox)?.read ?? [] };
  const plan = { ...environment, cwd: copy, rules, definition, agentFile: null, dataFolder, own, driver };
  const usual = buildWalls({ ...plan, definition: { ...definition, folder: copy } });
  const lent = [folder, repositoryOf(folder)?.top, repositoryOf(folder)?.commonFolder, installed[0] && agentCache]
    .flatMap((path) => (path ? realPath(path) : []))
    .filter((path) => isInside(realPath(dataFolder), path));
  const walls: Walls = {
    ...usual,
    writable: usual.writable.filter((path) => isInside(root, path)),
    locked: [...usual.locked, ...site.programs.filter((path) => !usual.locked.some((each) => isInside(each, path)))],
    // Around the root are the other runs, and around those the files of every agent's sandbox.
    hidden: [...new Set([...usual.hidden, ...buildWalls(plan).hidden, dirname(dirname(root))])].filter(
      (path) => path !== root,
    ),
    readable: [...usual.readable, ...new Set(lent), repositoryOf(copy)?.top ?? copy],
  };

  const leak = linkPastWalls(walls, copy);
  if (leak !== null) throw new Error(`${leak} is a link to a file that the sandbox hides`);

  const open = placeAt(copy, env, spawner);
  const found = await needs.probe.look();
  const placeholders = new Placeholders(walls, driver, own.name);
  const tending = { walls, beforeCommand: () => placeholders.hide(), tidy: () => placeholders.clearAll() };
  if (!found.ok) return { ...open, ...tending, sandbox: null, runCommand: () => refusedCommand(found.problem.cause) };
  const enclosure = new Enclosure({ walls, env, programs: found.value, own, spawner });
  const runCommand: Place['runCommand'] = (line, options) => {
    placeholders.hide();
    return enclosure.run(line, options);
  };
  return { ...open, ...tending, sandbox: enclosure, runCommand };
}
