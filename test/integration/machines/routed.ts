import { onTestFinished } from 'vitest';
import { Router } from '../../../electron/core/machines/router.ts';
import { until } from '../../support/until.ts';

/** A router as the window has it, and one client of it that keeps every push. */
export function routed() {
  const router = new Router();
  onTestFinished(() => router.close());
  const session = router.connect();
  const pushes = [];
  session.onPushes((batch) => pushes.push(...batch));

  async function call(method: string, params = {}) {
    const result = await session.receive(method, params);
    if (!result.ok) throw new Error(`${method}: ${result.problem.cause}`);
    return result.value;
  }
  const machineIs = (number: number, state: string) =>
    until(() => router.machines.find((machine) => machine.number === number && machine.state === state), {
      describe: () => `${state} in ${JSON.stringify(router.machines)}`,
    });
  return { router, send: session.receive, call, pushes, machineIs };
}
