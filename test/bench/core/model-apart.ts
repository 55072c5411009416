import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { ToolCall } from '../../../electron/demo/model-reply.ts';
import type { Sandbox } from '../../support/create-sandbox.ts';

/** Puts a model that makes these calls in a thread of its own. A real model does not wait for the core's event loop. */
export async function startModelApart(box: Sandbox, calls: ToolCall[]) {
  await box.model.close();
  const workerData = { port: Number(new URL(box.model.url).port), calls };
  const worker = new Worker(new URL('model-thread.ts', import.meta.url), { workerData });
  await once(worker, 'message');
  return {
    /** Runs one turn. Gives the results of its calls, and the time until its last request. */
    async during(turn: () => Promise<unknown>): Promise<{ untilRequestMs: number; results: string[] }> {
      const told = once(worker, 'message');
      const startedAtMs = performance.timeOrigin + performance.now();
      await turn();
      const [{ reachedAtMs, results }] = await told;
      return { untilRequestMs: reachedAtMs - startedAtMs, results };
    },
    async [Symbol.asyncDispose]() {
      await worker.terminate();
    },
  };
}
