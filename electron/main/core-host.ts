import { homedir } from 'node:os';
import type { ApiClient } from '../../shared/api/contract.ts';
import type { Launch, RunChoice } from '../../shared/bridge.ts';
import { fail, type Problem } from '../../shared/problem.ts';
import { openDataFolder } from '../core/app/data-folder.ts';
import { describeOwner } from '../core/app/ownership.ts';
import { superviseDataFolder, type Supervisor } from '../core/app/supervise-data-folder.ts';
import { localDialer } from '../core/machines/local-dialer.ts';
import { Router } from '../core/machines/router.ts';
import { type Machines, openMachines } from './machines.ts';

export const NOT_OPEN = fail('not-open', 'Tickwork has not opened its data.', 'Restart Tickwork.');

export interface CoreHost {
  /** Null until it has opened. */
  router: () => Router | null;
  machines: () => Machines | null;
  /** The main process's own client of the core. */
  api: () => ApiClient | null;
  /** How the latest attempt to open it ended. */
  launched: () => Promise<Launch>;
  retry: (choice: RunChoice) => Promise<Launch>;
  close: () => Promise<void>;
}

interface HostEvents {
  onOpened: (api: ApiClient) => void;
  /** The data folder knows nothing of a guest. False where another window is its guest already. */
  claimGuestWindow: () => boolean;
  /** The app was started again while this one runs. */
  onWindowOpened: () => void;
  /** This is that second start, and the first window has been told to show itself. */
  onSecondWindow: () => void;
}

/** Starts to open the core at once, and keeps what went wrong for the window to show. */
export function createCoreHost(events: HostEvents): CoreHost {
  const { onOpened, claimGuestWindow, onWindowOpened, onSecondWindow } = events;
  // A copy, since Chromium goes on to set variables for its own toolkit, which agents must not inherit.
  const env = { ...process.env };
  const isDemo = env.TICKWORK_DEMO === '1';
  let supervisor: Supervisor | null = null;
  const askLoginShell = !isDemo && process.platform !== 'win32';
  const router = new Router();
  let machines: Machines | null = null;
  let api: ApiClient | null = null;

  function serve(dataFolder: string): void {
    if (api) return;
    api = router.connect();
    machines = openMachines(router, dataFolder, { env, askLoginShell });
    onOpened(api);
  }

  async function join(dataFolder: string): Promise<Problem | null> {
    if (!claimGuestWindow()) onSecondWindow();
    const problem = await router.join(localDialer(dataFolder));
    if (problem) return { ...problem, code: 'owned-by-run' };
    serve(dataFolder);
    return null;
  }

  async function open(choice: RunChoice): Promise<Problem | null> {
    if (supervisor) return null;
    const folder = openDataFolder(process.env);
    if (!folder.ok) return folder.problem;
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
      router.useCore(supervisor.core.connect());
      serve(folder.value);
      supervisor.core.continueAsLeft();
      return null;
    }

    const { remote } = claim.value;
    const isWindow = remote.owner.kind === 'window';
    const takeOver = choice === 'take-over';
    if (isWindow || takeOver) remote.announceWindow();
    if (takeOver && !isWindow) return remote.closed.then(() => open('ask'));
    await remote.close();
    if (isWindow) onSecondWindow();
    else if (choice === 'join') return join(folder.value);
    return {
      code: `owned-by-${remote.owner.kind}`,
      cause: `The agents in ${folder.value} are supervised by ${describeOwner(remote.owner)}.`,
      remedy: 'End that process, then try again.',
    };
  }

  let attempt = open('ask');
  async function launched(): Promise<Launch> {
    const problem = await attempt;
    return { problem, canTakeOver: problem?.code === 'owned-by-run', isDemo, homeFolder: homedir() };
  }

  return {
    router: () => api && router,
    machines: () => machines,
    api: () => api,
    launched,
    retry(choice) {
      attempt = attempt.then(() => open(choice));
      return launched();
    },
    async close() {
      await attempt;
      machines?.stop();
      await Promise.all([router.close(), supervisor?.close()]);
    },
  };
}
