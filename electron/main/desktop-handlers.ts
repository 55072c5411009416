import { app, dialog, shell } from 'electron';
import type { ApiClient } from '../../shared/api/contract.ts';
import type { DesktopAnswer, DesktopMethod, DesktopParams } from '../../shared/bridge.ts';
import { type Failure, ok, type Result } from '../../shared/problem.ts';
import { exportAgent, importAgent } from './agent-files.ts';
import { type CoreHost, NOT_OPEN } from './core-host.ts';
import { exportTimeline } from './export-timeline.ts';
import { openDemo } from './open-demo.ts';
import { openPlace } from './open-place.ts';
import { takePageCommand } from './page-commands.ts';
import { setStartAtLogin, startsAtLogin } from './start-at-login.ts';
import { currentWindow } from './window.ts';

type Reply<Name extends DesktopMethod> = Result<DesktopAnswer<Name>>;
export type DesktopHandlers = {
  [Name in DesktopMethod]: (params: DesktopParams<Name>) => Reply<Name> | Promise<Reply<Name>>;
};

export function desktopHandlers(host: CoreHost, dataFolder: string): DesktopHandlers {
  function withApi<Value>(use: (api: ApiClient) => Value): Value | Failure {
    const api = host.api();
    return api ? use(api) : NOT_OPEN;
  }

  return {
    'demo.open': () => withApi(openDemo),
    'launch.get': async () => ok(await host.launched()),
    'launch.retry': async ({ ifRunning }) => ok(await host.retry(ifRunning)),
    'machines.list': () => host.machines()?.list() ?? NOT_OPEN,
    'machines.add': ({ name, way, install }) => host.machines()?.add(name, way, install) ?? NOT_OPEN,
    'machines.remove': ({ name }) => host.machines()?.remove(name) ?? NOT_OPEN,
    'machines.retry'() {
      host.router()?.retryNow();
      return ok(null);
    },
    async 'folder.pick'({ startAt }) {
      const window = currentWindow();
      if (window === null) return ok(null);
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Choose the agent’s folder',
        defaultPath: (startAt || '~').replace(/^~(?=$|[\\/])/, () => app.getPath('home')),
        properties: ['openDirectory', 'createDirectory'],
      });
      return ok(filePaths[0] ?? null);
    },
    // Neither of these two is awaited: on Linux they last as long as the program that they start.
    'dataFolder.show'() {
      void shell.openPath(dataFolder);
      return ok(null);
    },
    'link.open'({ url }) {
      shell.openExternal(url).catch(console.error);
      return ok(null);
    },
    'place.open': (place) => withApi((api) => openPlace(api, place)),
    'agent.import': () => withApi(importAgent),
    'agent.export': ({ agentId }) => withApi((api) => exportAgent(api, agentId)),
    'timeline.save': (request) => withApi((api) => exportTimeline(api, request)),
    'login.get': () => ok(startsAtLogin()),
    'login.set': ({ isWanted }) => setStartAtLogin(isWanted),
    'command.take': () => ok(takePageCommand()),
    quit() {
      app.quit();
      return ok(null);
    },
  };
}
