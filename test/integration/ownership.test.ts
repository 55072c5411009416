import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDataFolder } from '../../electron/core/app/data-folder.ts';
import { newOwnerRecord, readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { claimDataFolder } from '../../electron/core/app/ownership.ts';
import { MAX_REQUEST_LENGTH } from '../../electron/core/app/socket-protocol.ts';
import { serveSocket } from '../../electron/core/app/socket-server.ts';
import { superviseDataFolder } from '../../electron/core/app/supervise-data-folder.ts';
import { sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

const modeOf = (file) => statSync(file).mode & 0o777;

async function supervise(box, dataFolder, onWindowOpened = () => undefined) {
  const options = { dataFolder, env: box.env, kind: 'run', askLoginShell: false, onWindowOpened };
  const { value } = await superviseDataFolder(options);
  onTestFinished(() => (value.remote ?? value).close());
  return value;
}

/** Whether the server answered before it hung up. */
async function isAnswered(address, text) {
  const socket = connect(address).on('error', () => undefined);
  socket.write(text);
  await new Promise((resolve) => socket.resume().once('close', resolve));
  return socket.bytesRead > 0;
}

test('of several that start at once, one owns a data folder with a long path and serves the others', async () => {
  const box = await sandbox();
  const dataFolder = openDataFolder({ TICKWORK_HOME: path.join(box.root, ' ação longa'.repeat(15)) }).value;
  const windowOpened = Promise.withResolvers();

  const all = await Promise.all([1, 2, 3].map(() => supervise(box, dataFolder, windowOpened.resolve)));

  expect(all.map(({ role }) => role).sort()).toEqual(['guest', 'guest', 'owner']);
  const { remote } = all.find(({ role }) => role === 'guest');
  expect(remote.owner).toEqual({ kind: 'run', pid: process.pid });
  expect(await remote.call('agents.list', {})).toEqual({ ok: true, value: [] });
  expect((await remote.call('agents.get', { agentId: 'one' })).problem.code).toBe('bad-input');
  const { socket } = readOwnerRecord(dataFolder);
  // Windows has no modes, and its pipe is in no folder.
  const hasFile = process.platform !== 'win32';
  if (hasFile) expect([dataFolder, path.dirname(socket), socket].map(modeOf)).toEqual([0o700, 0o700, 0o600]);

  remote.announceWindow();
  await windowOpened.promise;
  await all.find(({ role }) => role === 'owner').close();
  await remote.closed;
  expect((await remote.call('agents.list', {})).problem.code).toBe('supervisor-gone');
  if (hasFile) expect(existsSync(path.dirname(socket))).toBe(false);
  expect((await supervise(box, dataFolder)).role).toBe('owner');
});

test('a client with no token, with nonsense or with an endless line is dropped, and the next is served', async () => {
  const box = await sandbox();
  const dataFolder = openDataFolder(box.env).value;
  await supervise(box, dataFolder);
  const { socket } = readOwnerRecord(dataFolder);

  for (const text of [
    '{"type":"call","id":1,"method":"agents.list","params":{}}\n',
    '{"type":"hello","token":"guess"}\n',
    'null\n',
    'GET / HTTP/1.1\r\n',
    'x'.repeat(MAX_REQUEST_LENGTH + 1),
  ]) {
    expect(await isAnswered(socket, text)).toBe(false);
  }
  const { remote } = await supervise(box, dataFolder);
  expect((await remote.call('agents.list', {})).ok).toBe(true);
});

test('a client that reads nothing is dropped instead of filling memory', async () => {
  const box = await sandbox();
  const record = { ...newOwnerRecord(box.root, 'run'), token: 'token' };
  // No real agent would push this much in a test's time.
  const session = { onPushes: (listener) => (session.push = listener), close: () => (session.isClosed = true) };
  const server = await serveSocket({ core: { connect: () => session }, record });
  onTestFinished(server.close);
  const client = connect(record.socket).on('error', () => undefined);
  client.write('{"type":"hello","token":"token"}\n');
  await once(client, 'readable');

  for (let megabytes = 0; megabytes < 40; megabytes++) session.push(['x'.repeat(1024 * 1024)]);

  expect(await until(() => session.isClosed)).toBe(true);
});

test('an owner that never answers is reported with a remedy', async () => {
  const box = await sandbox();
  const dataFolder = openDataFolder(box.env).value;
  const { lock } = (await claimDataFolder(dataFolder)).value;
  onTestFinished(lock.release);

  expect((await claimDataFolder(dataFolder, 100)).problem).toMatchObject({
    code: 'supervisor-unresponsive',
    cause: expect.stringContaining(dataFolder),
  });
});
