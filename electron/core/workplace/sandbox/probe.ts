import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { MINUTE_MS } from '../../../../shared/duration.ts';
import { fail, type Failure, messageOf, ok, type Result } from '../../../../shared/problem.ts';
import { realPath } from '../../files/real-path.ts';
import { findProgram } from '../../process/find-program.ts';
import type { Spawner } from '../../process/spawner.ts';
import { type Cell, runConfined } from './run-confined.ts';

type Programs = Cell['programs'];

const INSTALL_LINES = {
  'apt-get': 'sudo apt install bubblewrap socat',
  dnf: 'sudo dnf install bubblewrap socat',
  pacman: 'sudo pacman -S bubblewrap socat',
  zypper: 'sudo zypper install bubblewrap socat',
  apk: 'sudo apk add bubblewrap socat',
};
const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

/** Whether this machine confines a command. One for each supervisor. */
export class SandboxProbe {
  /** Of the latest look, if that failed. */
  failure: Failure | null = null;
  readonly #spawner: Pick<Spawner, 'run'>;
  readonly #baseEnv: () => Promise<Record<string, string>>;
  #found: Promise<Result<Programs>> | null = null;

  constructor(spawner: Pick<Spawner, 'run'>, baseEnv: () => Promise<Record<string, string>>) {
    this.#spawner = spawner;
    this.#baseEnv = baseEnv;
  }

  /** A pass is kept. After a failure it looks again, since the user may have installed what was missing. */
  look(): Promise<Result<Programs>> {
    this.#found ??= this.#baseEnv()
      .then((env) => tryConfining(env.PATH ?? '', this.#spawner))
      .catch((error: unknown) => broken(messageOf(error)))
      .then((found) => {
        this.failure = found.ok ? null : found;
        if (!found.ok) this.#found = null;
        return found;
      });
    return this.#found;
  }
}

async function tryConfining(searchPath: string, spawner: Pick<Spawner, 'run'>): Promise<Result<Programs>> {
  if (process.platform === 'win32') return missing('Windows has no sandbox for commands.', 'Run Tickwork inside WSL2.');
  const programs = process.platform === 'linux' ? findPrograms(searchPath) : ok({});
  if (!programs.ok) return programs;

  const temp = realPath(mkdtempSync('/tmp/tickwork-probe-'));
  const folder = join(temp, 'inside');
  try {
    mkdirSync(folder);
    const walls = {
      folder,
      writable: [folder],
      locked: [],
      hidden: [],
      readable: [],
      hosts: [],
      outside: [],
      withheld: [],
    };
    const cell = { walls, env: { PATH: '/usr/bin:/bin' }, programs: programs.value, temp };
    const run = await runConfined('echo > allowed; echo > ../forbidden', cell, { timeoutMs: MINUTE_MS }, spawner);
    if (!existsSync(join(folder, 'allowed'))) return broken(run.stderr.trim() || (run.error ?? 'it ran no command'));
    return existsSync(join(temp, 'forbidden')) ? broken('it let a forbidden write through') : programs;
  } finally {
    rmSync(temp, { recursive: true, force: true });
  }
}

function findPrograms(searchPath: string): Result<Programs> {
  const folders = searchPath
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'));
  const [bwrapPath, socatPath] = ['bwrap', 'socat'].map((name) => findProgram(name, folders.join(delimiter)));
  if (bwrapPath && socatPath) return ok({ bwrapPath, socatPath });
  const lacking = [bwrapPath ? [] : 'bubblewrap', socatPath ? [] : 'socat'].flat();
  const line = Object.entries(INSTALL_LINES).find(([manager]) => findProgram(manager, '/usr/bin:/bin:/sbin'))?.[1];
  return missing(
    `This machine has no sandbox: ${lacking.join(' and ')} ${lacking.length > 1 ? 'are' : 'is'} not installed.`,
    line === undefined ? 'Install bubblewrap and socat.' : `Run \`${line}\`.`,
  );
}

function broken(why: string): Failure {
  const isAppArmor = existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1';
  const remedy = isAppArmor
    ? "AppArmor stops bubblewrap. Run `echo 'profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`."
    : 'Allow user namespaces, which a container or WSL1 may forbid; on Windows, use WSL2.';
  return missing(
    `This machine's sandbox does not work: ${why.replace(/\.?$/, '.')}`,
    process.platform === 'linux' ? remedy : 'Start Tickwork outside any other sandbox.',
  );
}

function missing(cause: string, remedy: string): Failure {
  return fail('no-sandbox', cause, remedy);
}
