import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

/** About $0.05 a reply. */
const usage = { inputTokens: 25_123, outputTokens: 7 };

/** A proxy that lets nothing through, and counts the tries. */
async function closedProxy() {
  const proxy = { url: '', tries: 0 };
  const server = createServer((_request, response) => response.writeHead(502).end());
  server.on('connect', (_request, socket) => {
    proxy.tries += 1;
    socket.on('error', () => socket.destroy()).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  proxy.url = `http://127.0.0.1:${server.address().port}`;
  return proxy;
}

test("with a login, a limit acts in mid-tick without a call to the plan's usage endpoint for each reply", async () => {
  const proxy = await closedProxy();
  const triesByReply = [];
  const box = await sandbox(
    () => {
      triesByReply.push(proxy.tries);
      return { toolCalls: [{ name: 'Glob', input: { pattern: '*' } }], usage };
    },
    { payer: 'subscription' },
  );
  // The CLI asks that endpoint only for a login with this scope, and only where its traffic is not restricted.
  delete box.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC;
  Object.assign(box.env, {
    CLAUDE_CODE_OAUTH_SCOPES: 'user:inference user:profile',
    DISABLE_TELEMETRY: '1',
    HTTPS_PROXY: proxy.url,
    HTTP_PROXY: proxy.url,
    NO_PROXY: '127.0.0.1',
  });
  const agent = await (await supervisor(box)).start({ limits: { repeats: null, usdPerTick: 0.98 } });
  const tick = await agent.tick();

  expect(tick).toMatchObject({ outcome: 'failed', reasonCode: 'usd-per-tick' });
  expect(box.model.requests.length).toBeOneOf([20, 21]);
  expect(tick.tokens.input).toBe(box.model.usage.inputTokens);
  // The CLI makes a few calls of its own as it starts.
  expect(triesByReply.at(-1) - triesByReply[5]).toBeLessThan(5);
});
