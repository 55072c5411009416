import { createHmac } from 'node:crypto';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findFreePort } from '../../../electron/core/triggers/webhook/address.ts';
import { serveWebhooks } from '../../../electron/core/triggers/webhook/server.ts';
import { fail, ok } from '../../../shared/problem.ts';
import { MAX_WEBHOOK_BYTES } from '../../../shared/triggers/limits.ts';
import { until } from '../../support/until.ts';

const BEARER = { authorization: 'Bearer secret-1' };
const signed = (body) => ({
  'x-github-event': 'issues',
  'x-hub-signature-256': `sha256=${createHmac('sha256', 'secret-1').update(body).digest('hex')}`,
});

async function serve() {
  const stored = [];
  const receiver = {
    tokenOf: (agentId) => (agentId <= 2 ? `secret-${agentId}` : null),
    store: (_, delivery) => (delivery.payload === 'full' ? fail('full', 'It is full.', '') : ok(stored.push(delivery))),
  };
  let port;
  const server = await until(async () => (await serveWebhooks((port = await findFreePort()), receiver)).value);
  onTestFinished(() => server.close());
  const send = ({ path = '/agents/1', method = 'POST', headers = BEARER, body = 'héllo' } = {}) =>
    new Promise((resolve, reject) => {
      request({ host: '127.0.0.1', port, path, method, headers }, (response) => {
        resolve(text(response).then((answer) => ({ status: response.statusCode, ...JSON.parse(answer) })));
      })
        .on('error', reject)
        .end(body);
    });
  return { stored, send, port, receiver };
}

test('a delivery with the token, or with a GitHub signature, is stored as it came', async () => {
  const { stored, send } = await serve();
  expect(await send()).toEqual({ status: 202, id: 1 });
  expect(await send({ headers: signed('{"a":1}'), body: '{"a":1}' })).toEqual({ status: 202, id: 2 });
  expect(stored).toEqual([
    { label: 'POST', payload: 'héllo', githubId: null },
    { label: 'GitHub issues', payload: '{"a":1}', githubId: null },
  ]);
  expect((await send({ body: 'x'.repeat(25 * 2 ** 20) })).status).toBe(202);
});

test('each refusal has its status and a reason, and stores nothing', async () => {
  const { stored, send } = await serve();
  const body = 'x'.repeat(MAX_WEBHOOK_BYTES + 1);
  for (const [status, attempt] of [
    [401, { headers: {} }],
    [401, { path: '/agents/2' }],
    [401, { headers: signed('another body') }],
    [403, { headers: { ...BEARER, host: '127.0.0.1.example.test' } }],
    [403, { headers: { ...BEARER, origin: 'http://localhost:3000' } }],
    [403, { headers: { ...BEARER, origin: 'null' } }],
    [404, { path: '/agents/3' }],
    [404, { path: '/' }],
    [405, { method: 'PUT' }],
    [413, { body }],
    [413, { body, headers: { ...BEARER, 'transfer-encoding': 'chunked' } }],
    [503, { body: 'full' }],
  ]) {
    expect(await send(attempt)).toEqual({ status, error: expect.stringMatching(/\w\.$/) });
  }
  expect(stored).toEqual([]);
});

test("GitHub's form is decoded, and any other sender's text stays as it came", async () => {
  const { stored, send } = await serve();
  const form = { 'content-type': 'application/x-www-form-urlencoded' };
  const json = '{"title":"é + 100% & more"}';
  const body = new URLSearchParams({ payload: json }).toString();
  await send({ headers: { ...form, ...signed(body) }, body });
  await send({ headers: { ...form, ...signed(json) }, body: json });
  await send({ headers: { ...form, ...BEARER }, body });
  expect(stored.map(({ payload }) => payload)).toEqual([json, json, body]);
});

test('senders without the token cannot fill memory, nor keep a delivery out', async () => {
  const { send, port } = await serve();
  const statuses = [];
  const leaveUnfinished = (headers, body) => {
    const sending = request({ host: '127.0.0.1', port, path: '/agents/1', method: 'POST', headers });
    sending.on('response', ({ statusCode }) => statuses.push(statusCode)).on('error', () => undefined);
    sending.write(body);
  };
  leaveUnfinished({}, 'x');
  await until(() => statuses.length === 1);
  const large = Buffer.alloc(24 * 2 ** 20);
  for (let count = 0; count < 6; count += 1) leaveUnfinished(signed('another body'), large);
  await until(() => statuses.length === 3);
  expect(statuses).toEqual([401, 503, 503]);
  expect((await send({ headers: signed('{}'), body: '{}' })).status).toBe(202);
});

test('the 101st request in a second is refused, and wrong tokens do not use up the allowance', async () => {
  const { send } = await serve();
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  for (const [headers, status] of [
    [{}, 401],
    [BEARER, 202],
  ]) {
    const statuses = [];
    for (let count = 0; count < 101; count += 1) statuses.push((await send({ headers })).status);
    expect(statuses).toEqual([...Array(100).fill(status), 429]);
  }
  vi.advanceTimersByTime(1000);
  expect((await send()).status).toBe(202);
});

test('a port that is taken is a problem with a remedy', async () => {
  const { port, receiver } = await serve();
  expect((await serveWebhooks(port, receiver)).problem).toMatchObject({
    cause: expect.stringContaining(`port ${port}`),
    remedy: expect.stringContaining('webhookPort'),
  });
});
