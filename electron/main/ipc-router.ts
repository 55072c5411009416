import { ipcMain, type WebContents } from 'electron';
import { desktopContract, type DesktopMethod } from '../../shared/bridge.ts';
import { CHANNELS } from '../../shared/channels.ts';
import { fail, type Result } from '../../shared/problem.ts';
import { validate } from '../../shared/validate.ts';
import type { Session } from '../core/app/core.ts';
import type { Router } from '../core/machines/router.ts';
import { type CoreHost, NOT_OPEN } from './core-host.ts';
import type { DesktopHandlers } from './desktop-handlers.ts';
import { isOwnPage } from './page.ts';
import { currentWindow } from './window.ts';

const STRANGER = fail('bad-sender', 'This page is not Tickwork’s window.', 'Use the window itself.');
const UNKNOWN = fail('bad-method', 'The window asked for something that Tickwork does not have.', 'Restart Tickwork.');

const sessions = new WeakMap<WebContents, Session>();

/** Carries the page's calls to the core and the desktop, and the core's pushes back. It holds no logic. */
export function routeIpc(host: CoreHost, handlers: DesktopHandlers): void {
  handle(CHANNELS.api, async (page, method, params) => {
    const router = host.router();
    return router ? sessionOf(page, router).receive(method, params) : NOT_OPEN;
  });
  handle(CHANNELS.desktop, async (_page, method, params) => {
    if (typeof method !== 'string' || !Object.hasOwn(desktopContract, method)) return UNKNOWN;
    const name = method as DesktopMethod;
    const checked = validate(desktopContract[name].params, params);
    return checked.ok ? handlers[name](checked.value as never) : checked;
  });
}

/** The one gate: only the top frame of our window, showing our page, is answered. */
function handle(
  channel: string,
  answer: (page: WebContents, method: unknown, params: unknown) => Promise<Result<unknown>>,
): void {
  ipcMain.handle(channel, async ({ sender, senderFrame }, method, params) => {
    const isOurs =
      sender === currentWindow()?.webContents && senderFrame?.parent === null && isOwnPage(senderFrame.url);
    return JSON.stringify(isOurs ? await answer(sender, method, params) : STRANGER);
  });
}

/** A session lasts as long as one load of the page, so nothing is sent to a page that has crashed or gone. */
function sessionOf(page: WebContents, router: Router): Session {
  const known = sessions.get(page);
  if (known) return known;
  const session = router.connect();
  session.onPushes((pushes) => {
    // A page is destroyed before it says so, and closing the session delivers a last batch.
    if (!page.isDestroyed()) page.send(CHANNELS.pushes, JSON.stringify(pushes));
  });
  const end = (): void => {
    page.off('did-navigate', end).off('render-process-gone', end).off('destroyed', end);
    sessions.delete(page);
    session.close();
  };
  page.on('did-navigate', end).on('render-process-gone', end).on('destroyed', end);
  sessions.set(page, session);
  return session;
}
