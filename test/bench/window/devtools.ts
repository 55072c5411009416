import { EventEmitter } from 'node:events';

export type DevTools = ReturnType<typeof speakDevTools>;

/**
 * The DevTools protocol with no domain switched on. Playwright watches the network and the console and keeps a hidden
 * page awake, all of which would be in the figures.
 */
export function speakDevTools(write: (json: string) => void) {
  const events = new EventEmitter();
  const waiting = new Map();
  let lastId = 0;
  let isClosed = false;

  function send(method: string, params = {}, sessionId?: string) {
    if (isClosed) return Promise.reject(new Error(`${method}: the process has ended.`));
    write(JSON.stringify({ id: ++lastId, method, params, sessionId }));
    return new Promise((resolve, reject) => waiting.set(lastId, { method, resolve, reject }));
  }

  function receive(json: string) {
    const { id, result, error, method, params } = JSON.parse(json);
    if (id === undefined) return void events.emit(method, params);
    const call = waiting.get(id);
    waiting.delete(id);
    if (error) call.reject(new Error(`${call.method}: ${error.message}`));
    else call.resolve(result);
  }

  function close() {
    isClosed = true;
    for (const { method, reject } of waiting.values()) reject(new Error(`${method}: the process has ended.`));
  }

  return { send, receive, close, events };
}

/** One JavaScript realm: the page, or the main process. */
export function realm(devTools: DevTools, sessionId?: string) {
  const send = (method: string, params = {}) => devTools.send(method, params, sessionId);

  async function evaluate(expression: string) {
    const options = { awaitPromise: true, returnByValue: true, includeCommandLineAPI: sessionId === undefined };
    const { result, exceptionDetails } = await send('Runtime.evaluate', { expression, ...options });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  async function liveHeapBytes() {
    await send('HeapProfiler.collectGarbage');
    return (await send('Runtime.getHeapUsage')).usedSize;
  }

  /** Runs a function there. It can use nothing from here but its arguments, which are JSON or such functions. */
  function run(work, ...args) {
    const written = args.map((value) => (typeof value === 'function' ? String(value) : JSON.stringify(value)));
    return evaluate(`(${work})(${written.join()})`);
  }

  return { send, evaluate, run, liveHeapBytes };
}
