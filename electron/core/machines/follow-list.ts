import { HERE } from '../../../shared/machines.ts';
import type { Result } from '../../../shared/problem.ts';
import { dialerOf } from './greeting.ts';
import type { Machine, MachineList } from './machine-list.ts';
import type { Router } from './router.ts';

export interface ListFollower {
  /** Makes the router's machines those of the list. */
  sync: () => Promise<Result<Machine[]>>;
  /** Notes when each was last seen, for the next launch. */
  stop: () => void;
}

/** `env` is asked for only once there is a machine, since it may take a login shell. */
export function followList(
  router: Router,
  list: MachineList,
  env: () => Promise<Record<string, string>>,
): ListFollower {
  let isStopped = false;

  async function sync(): Promise<Result<Machine[]>> {
    const first = list.all();
    const variables = first.ok && first.value.length > 0 ? await env() : {};
    const listed = list.all();
    if (!listed.ok || isStopped) return listed;
    const present = router.machines.map(({ number }) => number);
    for (const number of present)
      if (number !== HERE && !listed.value.some((machine) => machine.number === number)) void router.remove(number);
    for (const machine of listed.value)
      if (!present.includes(machine.number))
        router.add(machine.number, dialerOf(machine, variables), machine.lastSeenAt);
    return listed;
  }

  const stopWatching = list.watch(() => void sync());
  void sync();
  return {
    sync,
    stop() {
      isStopped = true;
      stopWatching();
      for (const { number, state, lastSeenAt } of router.machines)
        if (number !== HERE && state !== 'connecting') list.noteSeen(number, lastSeenAt ?? Date.now());
    },
  };
}
