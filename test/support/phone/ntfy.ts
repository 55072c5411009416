import path from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { findNtfy } from '../../../scripts/lib/system-packages.js';
import { temporaryFolder } from '../temporary-folder.ts';
import { until } from '../until.ts';
import { serveLoopback } from './loopback.ts';

export const ntfyProgram = findNtfy();

/** The real ntfy server on loopback, for the running test. With `isPrivate`, only `user` has access. */
export async function ntfyServer({ isPrivate = false, burst = 60 } = {}) {
  const { root, folder, write } = temporaryFolder();
  const { url, port, close } = await serveLoopback(() => ({ status: 503 }));
  await close();
  write('server.yml', {
    'listen-http': `127.0.0.1:${port}`,
    'cache-file': path.join(root, 'cache.db'),
    'auth-file': path.join(root, 'users.db'),
    'auth-default-access': isPrivate ? 'deny-all' : 'read-write',
    'visitor-request-limit-burst': burst,
    'visitor-request-limit-replenish': '1s',
  });
  const user = { name: 'owner', password: 'pass word/1' };
  const env = { HOME: root, NTFY_CONFIG_FILE: path.join(folder, 'server.yml'), NTFY_PASSWORD: user.password };
  const ntfy = (...args: string[]) => execa(ntfyProgram, args, { env, extendEnv: false, reject: false, all: true });
  let server: ReturnType<typeof ntfy>;

  async function start() {
    server = ntfy('serve');
    await until(() => fetch(`${url}/v1/health`).catch(() => null));
  }
  async function stop() {
    server.kill();
    await server;
  }
  async function addUser() {
    await ntfy('user', 'add', '--role=admin', user.name);
    return /tk_\w+/.exec((await ntfy('token', 'add', user.name)).all)[0];
  }

  onTestFinished(stop);
  await start();
  const token = isPrivate ? await addUser() : null;
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  /** As a phone reads a topic. */
  async function read(topic: string) {
    const lines = await (await fetch(`${url}/${topic}/json?poll=1`, { headers })).text();
    return lines.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }
  /** The server's limit on requests counts a reader too, so this one keeps one request open. */
  async function subscribe(topic: string) {
    const messages = [];
    const { body } = await fetch(`${url}/${topic}/json?since=all`, { headers });
    void (async () => {
      let rest = '';
      for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
        const lines = (rest + chunk).split('\n');
        rest = lines.pop();
        messages.push(...lines.map((line) => JSON.parse(line)).filter(({ event }) => event === 'message'));
      }
    })().catch(() => null);
    return messages;
  }
  return { url, token, user, start, stop, read, subscribe };
}
