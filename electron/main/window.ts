import path from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { PAGE_URL } from './page.ts';
import { resourcePath } from './resources.ts';
import { recallPlacement, rememberPlacement } from './window-bounds.ts';

/** The page's own background, so that the window does not flash before its first paint. */
const BACKGROUND = { light: '#fbfbfc', dark: '#0f1115' };
/** A page that crashes as it loads is tried again at this pace, and not in a tight loop. */
const RELOAD_GAP_MS = 3000;

let window: BrowserWindow | null = null;

export function currentWindow(): BrowserWindow | null {
  return window;
}

/** Brings the one window to the front, and makes it if there is none. */
export function showWindow(): void {
  if (window === null) {
    window = createWindow();
    window.on('closed', () => (window = null));
    return;
  }
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}

function createWindow(): BrowserWindow {
  const { bounds, isMaximized } = recallPlacement();
  const created = new BrowserWindow({
    ...bounds,
    icon: resourcePath('icon.png'),
    minWidth: 900,
    minHeight: 600,
    autoHideMenuBar: true,
    backgroundColor: BACKGROUND[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'],
    webPreferences: {
      preload: path.join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (isMaximized) created.maximize();
  rememberPlacement(created);

  let loadedAt = 0;
  const load = (): void => {
    if (created.isDestroyed()) return;
    loadedAt = performance.now();
    created.loadURL(PAGE_URL).catch(console.error);
  };
  // The page keeps nothing that the core or its own storage does not have, so loading it again brings it back whole.
  created.webContents.on('render-process-gone', () => {
    setTimeout(load, Math.max(0, loadedAt + RELOAD_GAP_MS - performance.now()));
  });
  load();
  return created;
}
