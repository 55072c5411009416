// The scripted model of `startModelApart`. It tells of the last request of each turn.
import { parentPort, workerData } from 'node:worker_threads';
import { startScriptedModel } from '../../../electron/demo/scripted-model.ts';
import { calling } from '../../support/scripts.ts';

const { port, calls } = workerData;
const script = calling(calls);

await startScriptedModel(
  (request) => {
    const reachedAtMs = performance.timeOrigin + performance.now();
    const results = request.toolResults.map(({ text }) => text);
    if (results.length === calls.length) parentPort.postMessage({ reachedAtMs, results });
    return script(request);
  },
  { port, keepRequests: false },
);
parentPort.postMessage('listening');
