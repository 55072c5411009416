import type { ApiClient } from '../../../shared/api/contract.ts';
import { openDataFolder } from '../../core/app/data-folder.ts';
import { logFaults } from '../../core/app/log-faults.ts';
import { superviseDataFolder } from '../../core/app/supervise-data-folder.ts';
import { withApi } from '../connection.ts';
import { must } from '../failure.ts';
import { chosenMachine } from '../machines/on-machine.ts';
import { printError } from '../terminal.ts';
import { untilStopped } from '../until-stopped.ts';

interface Ends {
  /** By Ctrl-C, or by a window that wants the data folder. */
  stopped: Promise<unknown>;
  /** The supervisor is. */
  gone: Promise<unknown>;
}

const NEVER = new Promise<never>(() => undefined);

/** For work that only a supervisor can do. Where there is none, this command is one, and starts no agent. */
export async function withSupervisor(use: (api: ApiClient, ends: Ends) => Promise<void>): Promise<void> {
  const signalled = untilStopped();
  if (chosenMachine())
    return withApi('act', (api, remote) => use(api, { stopped: signalled, gone: remote?.closed ?? NEVER }));

  const { env } = process;
  const windowOpened = Promise.withResolvers<undefined>();
  const onWindowOpened = (): void => windowOpened.resolve(undefined);
  const dataFolder = must(openDataFolder(env));
  const found = must(await superviseDataFolder({ dataFolder, env, kind: 'run', askLoginShell: false, onWindowOpened }));
  if (found.role === 'guest')
    return use(found.remote, { stopped: signalled, gone: found.remote.closed }).finally(found.remote.close);

  logFaults(dataFolder);
  const api = found.core.connect();
  const stopped = Promise.race([signalled, windowOpened.promise]);
  try {
    await use(api, { stopped, gone: NEVER });
  } finally {
    await outlastAgents(api, stopped).finally(found.close);
  }
}

/** Another command may have handed agents to this one meanwhile. */
async function outlastAgents(api: ApiClient, stopped: Promise<unknown>): Promise<void> {
  const isAnyOn = async (): Promise<boolean> =>
    must(await api.call('agents.list', {})).some(({ state }) => state !== 'stopped' && state !== 'done');
  if (!(await isAnyOn())) return;
  printError('Agents were started here meanwhile, so this goes on until they stop. Ctrl-C ends it.');
  const allOff = new Promise<void>((resolve) => {
    api.onPushes((pushes) => {
      if (pushes.some(({ type }) => type === 'agent')) void isAnyOn().then((isOn) => isOn || resolve(), resolve);
    });
  });
  await Promise.race([stopped, allOff]);
}
