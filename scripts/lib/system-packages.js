import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { inUserCache } from './paths.js';
import { announce, runStep, ScriptError } from './run.js';

const LIBRARY_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'libxtst6', 'libnotify4'];
const SSHD = '/usr/sbin/sshd';
const NTFY_VERSION = '2.21.0';
const NTFY_PREFIX = inUserCache(`ntfy-${NTFY_VERSION}`);

/** Electron needs its desktop libraries even when it runs as plain Node. */
export function installLibraries(executable) {
  if (process.platform !== 'linux') return;
  const listing = spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout ?? '';
  const missing = [...listing.matchAll(/(\S+) => not found/g)].map(([, library]) => library);
  if (missing.length > 0) install(LIBRARY_PACKAGES, `Electron needs ${[...new Set(missing)].join(', ')}`);
}

/** The command as it is, or under a virtual display where there is no real one. */
export function withDisplay(command, args) {
  if (process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return [command, args];
  if (!onPath('xvfb-run') || !onPath('xauth')) install(['xvfb', 'xauth'], 'With no display, the window needs Xvfb');
  return ['xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1920x1200x24', command, ...args]];
}

/** What confines commands on Linux. The tests need it, and a user may do without. */
export function installSandbox() {
  if (process.platform !== 'linux' || (onPath('bwrap') && onPath('socat'))) return;
  install(['bubblewrap', 'socat'], 'The tests run commands in a sandbox');
}

/** The tests start an sshd of their own, on loopback. */
export function findSshd() {
  const isRoot = process.getuid?.() === 0;
  if (process.platform === 'linux' && !existsSync(SSHD)) {
    // Debian would otherwise start its own, on port 22 of every address.
    if (isRoot) writeKeepOff();
    install(['openssh-server'], 'The tests reach another machine through a real sshd');
  }
  // Only its service makes this, and as root it does not start without it.
  if (process.platform === 'linux' && isRoot) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
  return SSHD;
}

/** The linter of the service's unit. Its package does not make systemd the machine's init. */
export function findUnitLinter() {
  if (process.platform === 'linux' && !onPath('systemd-analyze'))
    install(['systemd'], 'The tests check a unit with systemd-analyze');
  return 'systemd-analyze';
}

function writeKeepOff() {
  mkdirSync('/etc/ssh', { recursive: true });
  writeFileSync('/etc/ssh/sshd_not_to_be_run', '');
}

/** The real ntfy server, which the tests start on loopback. Null where it cannot be had. */
export function findNtfy() {
  // Some builds of that name are only a client.
  const serves = (program) => /^\s+serve\s/m.test(spawnSync(program, ['--help'], { encoding: 'utf8' }).stdout ?? '');
  const fetched = `${NTFY_PREFIX}/bin/ntfy`;
  const found = [fetched, onPath('ntfy')].find((program) => program && serves(program));
  if (found) return found;
  if (process.platform !== 'linux' || process.arch !== 'x64' || !onPath('micromamba')) {
    announce(
      'The tests of ntfy are skipped. Put ntfy with its `serve` command on the PATH, or on x64 Linux micromamba',
    );
    return null;
  }
  announce(`The tests send alerts to a real ntfy server; installing it from conda-forge in ${NTFY_PREFIX}`);
  rmSync(NTFY_PREFIX, { recursive: true, force: true });
  const source = ['--override-channels', '--channel', 'conda-forge', `ntfy=${NTFY_VERSION}`];
  runStep('micromamba', ['create', '--yes', '--quiet', '--prefix', NTFY_PREFIX, ...source]);
  if (!serves(fetched)) throw new ScriptError(`${fetched} does not run. Delete ${NTFY_PREFIX}, and try again.`);
  return fetched;
}

export function findSevenZip() {
  // Its name differs from one distribution to the next.
  const find = () => process.env.ELECTRON_BUILDER_7ZIP_PATH || ['7zz', '7za', '7z'].map(onPath).find(Boolean);
  if (!find()) install(['7zip'], 'The tar.gz is compressed with 7-Zip');
  return find();
}

function install(packages, why) {
  if (!onPath('apt-get')) {
    throw new ScriptError(`${why}. Install your system's packages for these Debian ones: ${packages.join(' ')}`);
  }
  if (process.getuid() !== 0) {
    throw new ScriptError(`${why}. Run this, then try again:\n  sudo apt-get install ${named(packages).join(' ')}`);
  }
  announce(`${why}; installing ${packages.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  runStep('apt-get', ['update', '-qq'], { env });
  runStep('apt-get', ['install', '-qq', '--no-install-recommends', ...named(packages)], { env });
}

// Debian 13 and Ubuntu 24.04 renamed some libraries.
function named(packages) {
  return packages.map((name) => (spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name));
}

/** The program's path, or an empty string. */
export function onPath(program) {
  return spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).stdout.trim();
}
