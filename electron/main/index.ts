import path from 'node:path';
import { app } from 'electron';
import { dataFolderPath, openDataFolder } from '../core/app/data-folder.ts';
import { readOwnerRecord } from '../core/app/owner-record.ts';
import { createCoreHost } from './core-host.ts';
import { desktopHandlers } from './desktop-handlers.ts';
import { routeIpc } from './ipc-router.ts';
import { keepAwake } from './keep-awake.ts';
import { logFaults } from './log-faults.ts';
import { installMenu } from './menu.ts';
import { registerPageScheme, servePage } from './page.ts';
import { closeBeforeQuit, quitOnSignals } from './quit.ts';
import { lockDown } from './security.ts';
import { showWindow } from './window.ts';

const dataFolder = dataFolderPath(process.env);
// Chromium's files go with the rest, so that a second data folder, such as the demo's, shares nothing with the first.
if (openDataFolder(process.env).ok) app.setPath('userData', path.join(dataFolder, 'window'));
logFaults(dataFolder);
registerPageScheme();
installMenu();

const isLikelySecondWindow = readOwnerRecord(dataFolder)?.kind === 'window';
const host = createCoreHost({
  onKnock: () => void app.whenReady().then(showWindow),
  onOpened: (core) => void app.whenReady().then(() => keepAwake(core.connect())),
  onSecondWindow: () => app.exit(),
});
closeBeforeQuit(host.close);

// No top-level await: Electron is not ready until this module has finished.
void app.whenReady().then(async () => {
  quitOnSignals();
  lockDown();
  servePage();
  routeIpc(host, desktopHandlers(host, dataFolder));
  if (isLikelySecondWindow) await host.launched();
  showWindow();
  app.on('activate', showWindow);
});
