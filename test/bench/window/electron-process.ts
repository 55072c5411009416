import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { lacksGpu } from '../../../electron/main/gpu.ts';
import { ROOT } from '../../../scripts/lib/paths.js';
import { findRuntime } from '../../../scripts/lib/runtime.js';
import type { Sandbox } from '../../support/create-sandbox.ts';
import { until } from '../../support/until.ts';
import { realm, speakDevTools } from './devtools.ts';

export type ElectronProcess = Awaited<ReturnType<typeof startElectron>>;

export const ENTRIES = { tickwork: ROOT, blank: path.join(import.meta.dirname, 'blank/main.js') };

const wallClockMs = () => performance.timeOrigin + performance.now();

/** The built app or the blank window, with the same flags and the sandbox's environment, once it has a page. */
export async function startElectron(entry: string, box: Sandbox, { inspect = false } = {}) {
  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  const flags = [
    '--remote-debugging-pipe',
    // A window that another covers would paint nothing.
    '--disable-backgrounding-occluded-windows',
    // The app would do this by itself, and be spared failed starts of the GPU process that the blank window pays for.
    ...(lacksGpu(process) ? ['--disable-gpu'] : []),
    ...(inspect ? ['--inspect=127.0.0.1:0'] : []),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const { executable } = findRuntime();
  const startedAtMs = wallClockMs();
  const child = spawn(executable, [...flags, entry], {
    env: { ...box.env, DISPLAY, XAUTHORITY },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const browser = overPipe(child.stdio[3], child.stdio[4]);
  const exited = once(child, 'exit').then(browser.close);
  let inspector: WebSocket | undefined;

  /** Needs `inspect`. */
  async function connectToMain() {
    inspector = new WebSocket(await until(() => /ws:\/\/127\.0\.0\.1:\S+/.exec(stderr)?.[0]));
    const devTools = speakDevTools((json) => inspector.send(json));
    inspector.addEventListener('message', ({ data }) => devTools.receive(data));
    inspector.addEventListener('close', devTools.close);
    await once(inspector, 'open');
    return realm(devTools);
  }

  async function close() {
    // Node does not exit under a debugger.
    inspector?.close();
    child.kill('SIGTERM');
    await exited;
  }

  const died = exited.then(() => Promise.reject(new Error(`Electron ended before it had a page:\n${stderr}`)));
  const page = await Promise.race([attachToPage(browser), died]);
  return { pid: child.pid, startedAtMs, browser, page, connectToMain, close, [Symbol.asyncDispose]: close };
}

function overPipe(input, output) {
  const devTools = speakDevTools((json) => input.write(`${json}\0`));
  let unfinished = '';
  input.on('error', devTools.close);
  output.on('error', devTools.close);
  output.setEncoding('utf8').on('data', (text) => {
    const messages = (unfinished + text).split('\0');
    unfinished = messages.pop();
    for (const json of messages) devTools.receive(json);
  });
  return devTools;
}

async function attachToPage(browser) {
  const { promise, resolve } = Promise.withResolvers();
  const look = ({ targetInfo }) => /^(tickwork|file):/.test(targetInfo.url) && resolve(targetInfo.targetId);
  browser.events.on('Target.targetCreated', look).on('Target.targetInfoChanged', look);
  await browser.send('Target.setDiscoverTargets', { discover: true });
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId: await promise, flatten: true });
  const page = realm(browser, sessionId);
  // The address is known before the first, empty document has been replaced.
  await until(() => page.evaluate('location.protocol !== "about:"').catch(() => false));
  return page;
}
