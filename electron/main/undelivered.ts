import { app } from 'electron';
import { notifyByScript } from '../core/process/script-notification.ts';
import { currentWindow } from './window.ts';

/** For a notification that the system refused, as macOS does with every one of an app that is not signed. */
export function tellAnotherWay(title: string, body: string): void {
  if (process.platform === 'darwin') {
    app.dock?.bounce('informational');
    notifyByScript(title, body, console.error);
    return;
  }
  const window = currentWindow();
  if (window === null || window.isFocused()) return;
  window.flashFrame(true);
  window.once('focus', () => window.flashFrame(false));
}
