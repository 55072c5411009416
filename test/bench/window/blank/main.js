// The baseline: the least that opens a window of Tickwork's size and settings.
import path from 'node:path';
import { app, BrowserWindow, Menu } from 'electron';

app.setPath('userData', path.join(process.env.HOME, 'blank'));
Menu.setApplicationMenu(null);
void app.whenReady().then(() => {
  const webPreferences = { sandbox: true, contextIsolation: true, spellcheck: false };
  const window = new BrowserWindow({ width: 1440, height: 900, webPreferences });
  // As in the app: with any language listed, Chromium downloads its dictionary.
  window.webContents.session.setSpellCheckerLanguages([]);
  return window.loadFile(path.join(import.meta.dirname, 'index.html'));
});
