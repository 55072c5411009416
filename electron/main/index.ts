import path from 'node:path';
import { app, powerMonitor } from 'electron';
import { dataFolderPath, openDataFolder } from '../core/app/data-folder.ts';
import { FleetView } from '../core/app/fleet-view.ts';
import { logFaults } from '../core/app/log-faults.ts';
import { readOwnerRecord } from '../core/app/owner-record.ts';
import { createCoreHost } from './core-host.ts';
import { desktopHandlers } from './desktop-handlers.ts';
import { lacksGpu } from './gpu.ts';
import { identifyApp } from './identity.ts';
import { routeIpc } from './ipc-router.ts';
import { keepAwake } from './keep-awake.ts';
import { keepHeapsLean } from './lean-heaps.ts';
import { installContextMenu, installMenu } from './menu.ts';
import { notifyDesktop } from './notifications.ts';
import { registerPageScheme, servePage } from './page.ts';
import { closeBeforeQuit, outliveWindow, quitOnSignals } from './quit.ts';
import { lockDown } from './security.ts';
import { wasStartedAtLogin } from './start-at-login.ts';
import { showTray } from './tray.ts';
import { showWindow } from './window.ts';

keepHeapsLean();
// The page loads nothing from a network, so a process for that would only cost its start and its memory.
app.commandLine.appendSwitch('enable-features', 'NetworkServiceInProcess2');
if (lacksGpu(process)) app.disableHardwareAcceleration();
const dataFolder = dataFolderPath(process.env);
// Chromium's files go with the rest, so that a second data folder, such as the demo's, shares nothing with the first.
if (openDataFolder(process.env).ok) app.setPath('userData', path.join(dataFolder, 'window'));
logFaults(dataFolder);
registerPageScheme();
const fleet = new FleetView();
installMenu(fleet, dataFolder);
identifyApp();

const isLikelySecondWindow = readOwnerRecord(dataFolder)?.kind === 'window';
const host = createCoreHost({
  onWindowOpened: () => void app.whenReady().then(showWindow),
  onOpened(api) {
    notifyDesktop(api, (agentId) => fleet.agents.find(({ id }) => id === agentId)?.name);
    void Promise.all([app.whenReady(), fleet.follow(api)]).then(() => {
      showTray(api, fleet);
      return keepAwake(api, fleet);
    });
  },
  claimGuestWindow: () => app.on('second-instance', showWindow).requestSingleInstanceLock(),
  onSecondWindow: () => app.exit(),
});
closeBeforeQuit(host.close);
outliveWindow(fleet);

// No top-level await: Electron is not ready until this module has finished.
void app.whenReady().then(async () => {
  quitOnSignals();
  lockDown();
  installContextMenu();
  servePage();
  routeIpc(host, desktopHandlers(host, dataFolder));
  if (isLikelySecondWindow && (await host.launched()).problem?.code === 'owned-by-window') return;
  if (!wasStartedAtLogin() || (await host.launched()).problem !== null) showWindow();
  app.on('activate', showWindow);
  powerMonitor.on('resume', () => host.router()?.retryNow());
});
