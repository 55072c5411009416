import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { isBuilt } from '../../scripts/lib/build.js';
import { CLI_BUNDLE } from '../../scripts/lib/launch.js';
import { findSshd } from '../../scripts/lib/system-packages.js';
import { findTestNode } from '../../scripts/lib/test-node.js';
import type { Sandbox } from './create-sandbox.ts';
import { alive } from './processes.ts';
import { startRelay } from './relay.ts';
import { until } from './until.ts';

type Box = Pick<Sandbox, 'root' | 'home' | 'env' | 'dataFolder'>;

const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

export function writeScript(file: string, text: string) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return file;
}

/**
 * Makes a sandbox into a machine behind a real sshd and a relay, both on loopback. It has a banner and a profile that
 * prints, and only that profile knows its Node. The caller calls `dispose`.
 */
export async function startSshMachine(box: Box, { hasTickwork = true, delayMs = 0 } = {}) {
  if (!isBuilt('electron')) throw new Error('This runs the bundle, which is out of date. Run `npm run build`.');
  const file = (name: string) => path.join(box.root, name);
  for (const key of ['host-key', 'user-key']) execFileSync('ssh-keygen', ['-qt', 'ed25519', '-N', '', '-f', file(key)]);
  writeHome(box, hasTickwork);
  const { port, sshd } = await startSshd(box);
  const relay = await startRelay(port, { delayMs });
  writeFileSync(file('known-hosts'), `known ${readFileSync(file('host-key.pub'), 'utf8')}`);

  /** Its entry in an ssh configuration. */
  const entry = (host: string, { isKnown = true, hasKey = true } = {}) => `Host ${host}
  HostName 127.0.0.1
  Port ${relay.port}
  HostKeyAlias ${isKnown ? 'known' : 'stranger'}
  UserKnownHostsFile ${file('known-hosts')}
  GlobalKnownHostsFile none
  IdentityAgent none
  IdentitiesOnly yes
  IdentityFile ${file(hasKey ? 'user-key' : 'host-key')}
`;

  async function dispose() {
    relay.close();
    if (sshd.kill()) await once(sshd, 'exit');
    await endSupervisor(box);
  }
  return { relay, entry, dispose };
}

/** The one that `tickwork attach` has started in this sandbox. */
export async function endSupervisor(box: Pick<Box, 'dataFolder'>, signal = 'SIGTERM') {
  const [pid] = await alive([readOwnerRecord(box.dataFolder)?.pid]);
  if (pid === undefined) return;
  process.kill(pid, signal);
  await until(async () => (await alive([pid])).length === 0);
}

/** The real ssh finds its configuration by the account and not by HOME, so this one is told where it is. */
export function giveSsh(laptop: Pick<Box, 'root' | 'env'>, ...entries: string[]) {
  const config = path.join(laptop.root, 'ssh-config');
  writeFileSync(config, entries.join(''));
  const ssh = writeScript(path.join(laptop.root, 'ssh/ssh'), `exec ${which.sync('ssh')} -F ${quote(config)} "$@"`);
  laptop.env.PATH = [path.dirname(ssh), laptop.env.PATH].join(path.delimiter);
  // A window that no terminal started takes its PATH from the system's profile, where the plain ssh comes first.
  laptop.env.TERM = 'xterm';
}

function writeHome({ root, home, env }: Box, hasTickwork: boolean) {
  const node = findTestNode();
  const profile = `printf 'A profile that prints'\nexport FROM_PROFILE=yes PATH=${quote(path.dirname(node))}:"$PATH"\n`;
  writeFileSync(path.join(home, '.profile'), profile);
  // A real login shell would read the system's own profile too.
  const SHELL = writeScript(path.join(root, 'shell'), '. "$HOME/.profile"; for last; do :; done; exec sh -c "$last"');
  const variables = Object.entries({ ...env, SHELL }).map(([name, value]) => quote(`${name}=${value}`));
  const login = `printf '{"motd": 1}\\nNo end of line'\ncd\nexec env -i ${variables.join(' ')} sh -c "$SSH_ORIGINAL_COMMAND"`;
  writeScript(path.join(root, 'login'), login);
  const command = `exec ${quote(node)} --disable-warning=ExperimentalWarning ${quote(CLI_BUNDLE)} "$@"`;
  if (hasTickwork) writeScript(path.join(home, '.local/bin/tickwork'), command);
}

async function startSshd({ root, home }: Box) {
  const probe = await startRelay(0);
  probe.close();
  writeFileSync(path.join(root, 'banner'), 'Authorised use only.\n');
  const settings = {
    ListenAddress: `127.0.0.1:${probe.port}`,
    HostKey: path.join(root, 'host-key'),
    AuthorizedKeysFile: path.join(root, 'user-key.pub'),
    Banner: path.join(root, 'banner'),
    ForceCommand: path.join(root, 'login'),
    SetEnv: `HOME=${home} ZDOTDIR=${home}`,
    PidFile: 'none',
    StrictModes: 'no',
    UsePAM: 'no',
    PermitUserRC: 'no',
    // So that a client without the key is asked for one.
    PasswordAuthentication: 'yes',
  };
  const options = Object.entries(settings).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
  const sshd = spawn(findSshd(), ['-De', '-f', '/dev/null', ...options], { env: {} });
  let log = '';
  sshd.stderr.on('data', (chunk) => (log += chunk));
  await until(() => log.includes('Server listening'), { describe: () => `sshd to listen:\n${log}` });
  return { port: probe.port, sshd };
}
