import { homedir } from 'node:os';
import type { ApiClient } from '../../shared/api/contract.ts';
import type { Launch } from '../../shared/bridge.ts';
import { fail, type Problem } from '../../shared/problem.ts';
import type { Core } from '../core/app/core.ts';
import { openDataFolder } from '../core/app/data-folder.ts';
import { describeOwner } from '../core/app/ownership.ts';
import { superviseDataFolder, type Supervisor } from '../core/app/supervise-data-folder.ts';

export const NOT_OPEN = fail('not-open', 'Tickwork has not opened its data.', 'Restart Tickwork.');

export interface CoreHost {
  /** Null until it has opened. */
  core: () => Core | null;
  /** The main process's own client of the core. */
  api: () => ApiClient | null;
  /** How the latest attempt to open it ended. */
  launched: () => Promise<Launch>;
  retry: (takeOver: boolean) => Promise<Launch>;
  close: () => Promise<void>;
}

interface HostEvents {
  onOpened: (api: ApiClient) => void;
  /** The app was started again while this one runs. */
  onWindowOpened: () => void;
  /** This is that second start, and the first window has been told to show itself. */
  onSecondWindow: () => void;
}

/** Starts to open the core at once, and keeps what went wrong for the window to show. */
export function createCoreHost({ onOpened, onWindowOpened, onSecondWindow }: HostEvents): CoreHost {
  // A copy, since Chromium goes on to set variables for its own toolkit, which agents must not inherit.
  const env = { ...process.env };
  const isDemo = env.TICKWORK_DEMO === '1';
  let supervisor: Supervisor | null = null;
  let api: ApiClient | null = null;

  async function open(takeOver: boolean): Promise<Problem | null> {
    if (supervisor) return null;
    const folder = openDataFolder(process.env);
    if (!folder.ok) return folder.problem;
    const askLoginShell = !isDemo && process.platform !== 'win32';
    const claim = await superviseDataFolder({
      dataFolder: folder.value,
      env,
      kind: 'window',
      askLoginShell,
      onWindowOpened,
    });
    if (!claim.ok) return claim.problem;
    if (claim.value.role === 'owner') {
      supervisor = claim.value;
      api = supervisor.core.connect();
      onOpened(api);
      supervisor.core.continueAsLeft();
      return null;
    }

    const { remote } = claim.value;
    const isWindow = remote.owner.kind === 'window';
    if (isWindow || takeOver) remote.announceWindow();
    if (takeOver && !isWindow) return remote.closed.then(() => open(false));
    await remote.close();
    if (isWindow) onSecondWindow();
    return {
      code: `owned-by-${remote.owner.kind}`,
      cause: `The agents in ${folder.value} are supervised by ${describeOwner(remote.owner)}.`,
      remedy: 'End that process, then try again.',
    };
  }

  let attempt = open(false);
  async function launched(): Promise<Launch> {
    const problem = await attempt;
    return { problem, canTakeOver: problem?.code === 'owned-by-run', isDemo, homeFolder: homedir() };
  }

  return {
    core: () => supervisor?.core ?? null,
    api: () => api,
    launched,
    retry(takeOver) {
      attempt = attempt.then(() => open(takeOver));
      return launched();
    },
    async close() {
      await attempt;
      await supervisor?.close();
    },
  };
}
