import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished, test } from 'vitest';
import type { ToolCall } from '../../electron/demo/model-reply.ts';
import { GIT_ENV } from './git.ts';
import { sandbox } from './sandbox.ts';
import { bash, calling } from './scripts.ts';
import { supervisor } from './supervisor.ts';

/** The messages, the mounts and the placeholders that these tests look at are those of Linux. */
export const linuxTest = test.skipIf(process.platform !== 'linux');

/** With TICKWORK_TEST_UNCONFINED=1 every agent has `"sandbox": false`, to show that a case depends on the sandbox. */
export const CONTROL = process.env.TICKWORK_TEST_UNCONFINED ? { sandbox: false } : {};

/** A supervisor whose agents make the calls that a test gives them. */
export async function confined(prepare = (_box) => undefined) {
  const box = await sandbox();
  Object.assign(box.env, GIT_ENV, { PATH: box.env.PATH });
  // With no sandbox, nothing else would keep npm from looking for its own update.
  if ('sandbox' in CONTROL) box.env.npm_config_update_notifier = 'false';
  prepare(box);
  const app = await supervisor(box);

  async function start(fields = {}) {
    const agent = await app.start({ clear: 'every-tick', sandbox: true, ...fields, ...CONTROL });

    /** One tick with these calls. A string is a command. */
    async function run(...calls: (string | ToolCall)[]) {
      box.model.script = calling(calls.map((call) => (typeof call === 'string' ? bash(call) : call)));
      const tick = await agent.tick();
      const events = await agent.events(tick.id);
      const texts = events.filter(({ type }) => type === 'tool-result').map(({ text }) => text);
      return { tick, texts, stops: events.flatMap(({ stop }) => stop ?? []) };
    }
    return { ...agent, run };
  }
  return { box, app, start };
}

/** An HTTP server of the test's own, on a port of 127.0.0.1 or on a Unix socket. */
export async function localServer(reply = (_path): string | Buffer => 'served', socket?: string) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(reply(request.url));
  });
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const address = `127.0.0.1:${server.address().port}`;
  // A command's own loopback is another than the machine's, so this goes by the proxy, as any other host would.
  return { requests, address, url: `http://${address}`, fetch: `curl -sS --noproxy '' http://${address}/` };
}
