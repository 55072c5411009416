import { app, dialog, shell } from 'electron';
import type { DesktopAnswer, DesktopMethod, DesktopParams } from '../../shared/bridge.ts';
import type { CoreHost } from './core-host.ts';
import { openDemo } from './open-demo.ts';
import { currentWindow } from './window.ts';

export type DesktopHandlers = {
  [Name in DesktopMethod]: (params: DesktopParams<Name>) => DesktopAnswer<Name> | Promise<DesktopAnswer<Name>>;
};

export function desktopHandlers(host: CoreHost, dataFolder: string): DesktopHandlers {
  return {
    'demo.open': openDemo,
    'launch.get': host.launched,
    'launch.retry': ({ takeOver }) => host.retry(takeOver),
    async 'folder.pick'({ startAt }) {
      const window = currentWindow();
      if (window === null) return null;
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Choose the agent’s folder',
        defaultPath: (startAt || '~').replace(/^~(?=$|[\\/])/, () => app.getPath('home')),
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
    // Neither of these two is awaited: on Linux they last as long as the program that they start.
    'dataFolder.show'() {
      void shell.openPath(dataFolder);
      return null;
    },
    'link.open'({ url }) {
      shell.openExternal(url).catch(console.error);
      return null;
    },
    quit() {
      app.quit();
      return null;
    },
  };
}
