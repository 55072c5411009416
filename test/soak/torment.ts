import { setTimeout as delay } from 'node:timers/promises';
import type { Sandbox } from '../support/create-sandbox.ts';
import { until } from '../support/until.ts';
import { type Kill, REAPED_WITHIN_MS } from './audit.ts';
import { ambush } from './checked-agents.ts';
import { processesOf, startSupervisor, writeAgents } from './fleet.ts';
import type { Random } from './random.ts';

/** By turn and not by chance, so that even a short soak kills the supervisor. */
const ROUNDS_PER_SUPERVISOR = 8;
const FIRST_SUPERVISOR_ROUND = 3;
const AMBUSHES = ['undo', 'check', null] as const;

interface Plan {
  random: Random;
  stopAt: number;
  countFault: (name: string) => void;
}

/** Runs the fleet until `stopAt`, killing a child or the supervisor every few seconds. */
export async function torment(box: Sandbox, { random, stopAt, countFault }: Plan) {
  const kills: Kill[] = [];
  const orphans: string[] = [];
  const faults: string[] = [];
  const memory = { supervisor: [] as number[], child: [] as number[], all: [] as number[] };
  let supervisor = await startSupervisor(box, writeAgents(box));

  async function measureMemory(agents) {
    const sizes = new Map<number, number>();
    for (const entry of await processesOf(box)) sizes.set(entry.pid, (await entry.details()).memoryBytes);
    memory.supervisor.push(sizes.get(supervisor.pid) ?? 0);
    memory.child.push(...agents.flatMap(({ pid }) => sizes.get(pid) ?? []));
    memory.all.push(sizes.values().reduce((total, size) => total + size, 0));
  }

  async function endSupervisor(pid: number, how: NodeJS.Signals) {
    kills.push({ at: Date.now() });
    process.kill(pid, how);
    const { exitCode, stderr } = await supervisor.launcher;
    if (stderr !== '' || (how === 'SIGTERM' && exitCode !== 0)) faults.push(`run exited ${exitCode}: ${stderr}`);
    const isClean = async () => (await processesOf(box)).length === 0;
    await until(isClean, { timeoutMs: REAPED_WITHIN_MS }).catch(async () => {
      for (const orphan of await processesOf(box)) {
        orphans.push((await orphan.details()).argv.join(' '));
        kill(orphan.pid);
      }
    });
  }

  for (let round = 1; ; round++) {
    await delay(random.between(3000, 12_000));
    if (Date.now() > stopAt) break;
    const listed = await supervisor.api.call('agents.list', {});
    if (!listed.ok) throw new Error(`The supervisor ended by itself:\n${(await supervisor.launcher).stderr}`);
    await measureMemory(listed.value);

    const victim = random.pick(listed.value.filter(({ pid }) => pid !== null));
    if (round % ROUNDS_PER_SUPERVISOR === FIRST_SUPERVISOR_ROUND) {
      const during = AMBUSHES[Math.floor(round / ROUNDS_PER_SUPERVISOR) % AMBUSHES.length];
      const isCaught = during !== null && (await ambush(during, box.folder, supervisor.api));
      countFault(isCaught ? `supervisor killed in mid-${during}` : 'supervisor killed');
      await endSupervisor(random.pick([supervisor.pid, supervisor.launcher.pid]), 'SIGKILL');
      await delay(random.between(0, 8000));
      supervisor = await startSupervisor(box, []);
    } else if (victim) {
      countFault('child killed');
      kills.push({ at: Date.now(), agent: victim.name });
      kill(victim.pid);
    }
  }
  const stoppedAt = Date.now();
  await endSupervisor(supervisor.launcher.pid, 'SIGTERM');
  return { kills, orphans, faults, memory, stoppedAt };
}

function kill(pid: number) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
