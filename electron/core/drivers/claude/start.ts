import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, messageOf, ok, type Result } from '../../../../shared/problem.ts';
import type { Child, ChildHost, Launch } from '../../interfaces/driver.ts';
import type { Place } from '../../interfaces/workplace.ts';
import type { Spawner } from '../../process/spawner.ts';
import { childArguments, childVariables, pinSettings } from './arguments.ts';
import { type ChildSettings, forTrial, prepareSettings, sandboxVariables, TRIAL_VARIABLES } from './child-settings.ts';
import { ClaudeChild } from './claude-child.ts';

export interface StartNeeds {
  dataFolder: string;
  spawner: Pick<Spawner, 'run'>;
  log: (message: string) => void;
}

export function startChild(place: Place, launch: Launch, host: ChildHost, needs: StartNeeds): Result<Child> {
  const { program: file, frozenSettings, trialFolder } = launch;
  // A file, not an argument: settings may hold secrets.
  const path = join(trialFolder ?? needs.dataFolder, `approved-settings-${String(launch.agentId)}.json`);
  let settings: ChildSettings;
  try {
    settings = prepareSettings(place, frozenSettings);
    if (trialFolder !== undefined) settings = forTrial(settings, place);
    if (settings.json !== null) writeFileSync(path, pinSettings(settings.json), { mode: 0o600 });
  } catch (error) {
    return fail('settings-unwritable', `${path} cannot be written: ${messageOf(error)}.`, 'Free some disk space.');
  }
  const args = childArguments(launch, settings, path);
  const variables = {
    ...childVariables({ builtIns: launch.builtIns, addsFolders: settings.addedFolders.length > 0 }),
    ...(place.sandbox && sandboxVariables(place.sandbox)),
    ...(trialFolder !== undefined && TRIAL_VARIABLES),
  };
  const command = { file, cwd: place.cwd, env: { ...place.env, ...variables } };
  const { isOutdated } = settings;
  const mayReloadSettings = (): boolean => host.mayReloadSettings() && !isOutdated();
  const spawned = place.spawn({ file, args, variables });
  const child = new ClaudeChild(
    spawned,
    { ...host, mayReloadSettings },
    { spawner: needs.spawner, command },
    isOutdated,
  );
  if (settings.json !== null) {
    child.finished
      .then(() => rmSync(path, { force: true }))
      .catch((error: unknown) => needs.log(`${path} cannot be removed: ${messageOf(error)}`));
  }
  return ok(child);
}
