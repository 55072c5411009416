import { app, session } from 'electron';
import { PAGE_URL } from './page.ts';

/** For the Copy buttons. The page needs no other permission. */
const PERMISSION = 'clipboard-sanitized-write';

/** The page shows what agents and tools print, so it may go nowhere, open nothing and ask for nothing. */
export function lockDown(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler((_page, permission) => permission === PERMISSION);
  defaultSession.setPermissionRequestHandler((_page, permission, grant) => grant(permission === PERMISSION));
  // With any language listed, Chromium downloads its dictionary.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.on('will-download', (event) => event.preventDefault());

  app.on('web-contents-created', (_event, page) => {
    page.setWindowOpenHandler(() => ({ action: 'deny' }));
    page.on('will-attach-webview', (event) => event.preventDefault());
    page.on('will-frame-navigate', (event) => {
      const isReload = event.isMainFrame && event.url === PAGE_URL;
      if (!isReload) event.preventDefault();
    });
  });
}
