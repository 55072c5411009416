import { app } from 'electron';
import { resourcePath } from './resources.ts';

/** The `appId` of electron-builder.yml, which the installer gives to the Start menu's shortcut. */
const APP_ID = 'dev.tickwork.app';

/** Tells the desktop which app this is, also where it runs on a bare Electron. */
export function identifyApp(): void {
  // Windows shows the notifications only of an id that it knows, and with no shortcut that is the program's path.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  if (!app.isPackaged) void app.whenReady().then(() => app.dock?.setIcon(resourcePath('icon.png')));
}
