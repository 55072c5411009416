import type { MachineStatus, Way } from '../../shared/machines.ts';
import { ok, type Problem, type Result } from '../../shared/problem.ts';
import { addMachine } from '../core/machines/add-machine.ts';
import { followList } from '../core/machines/follow-list.ts';
import { MachineList } from '../core/machines/machine-list.ts';
import type { Router } from '../core/machines/router.ts';
import { childEnvironment } from '../core/process/environment.ts';

export interface Machines {
  list: () => Promise<Result<MachineStatus[]>>;
  add: (name: string, way: Way, install: boolean) => Promise<Result<Problem[]>>;
  remove: (name: string) => Promise<Result<null>>;
  stop: () => void;
}

/** Connects the router to the data folder's machines, whether the window or a command adds them. */
export function openMachines(
  router: Router,
  dataFolder: string,
  { env, askLoginShell }: { env: NodeJS.ProcessEnv; askLoginShell: boolean },
): Machines {
  const list = new MachineList(dataFolder);
  let asked: Promise<Record<string, string>> | undefined;
  // ssh's agent, docker and kubectl are often known only to the profile.
  const lineEnv = (): Promise<Record<string, string>> => (asked ??= childEnvironment(env, { askLoginShell }));
  const { sync, stop } = followList(router, list, lineEnv);

  async function synced<Value>(result: Value): Promise<Value> {
    await sync();
    return result;
  }

  return {
    list: () => sync().then((listed) => (listed.ok ? ok(router.machines) : listed)),
    add: async (name, way, install) => synced(await addMachine(list, { name, way, env: await lineEnv() }, install)),
    remove: (name) => synced(list.remove(name)),
    stop,
  };
}
