import { app, dialog, session } from 'electron';
import { counted } from '../../shared/format.ts';
import type { FleetView } from '../core/app/fleet-view.ts';

const MAX_AGENTS_NAMED = 3;

let isAsking = false;

/** Holds every way of quitting until the agents' processes have ended and their ticks are recorded. */
export function closeBeforeQuit(close: () => Promise<void>): void {
  let closing: Promise<void> | undefined;
  app.on('will-quit', (event) => {
    event.preventDefault();
    // Drafts are written lazily, and `exit` does not wait for them.
    if (app.isReady()) session.defaultSession.flushStorageData();
    closing ??= close().then(
      () => app.exit(0),
      (error: unknown) => {
        console.error(error);
        app.exit(1);
      },
    );
  });
}

/** Once the app is ready, so that these replace Chromium's handlers, under which a second signal kills. */
export function quitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const) process.on(signal, () => app.quit());
  // Windows tells of a logout with no signal, and only to a window.
  app.on('browser-window-created', (_event, window) => window.on('session-end', () => app.quit()));
}

/** For a person's Quit. A signal or a logout has nobody to answer, and is not asked. */
export async function quitAfterWarning(fleet: FleetView): Promise<void> {
  if (isAsking) return;
  const own = fleet.agents.filter(({ isElsewhere }) => !isElsewhere);
  const busy = own.filter(({ workingSince, state }) => workingSince !== null || state === 'taken-over');
  if (busy.length > 0) {
    const names = busy.map(({ name }) => name);
    const who =
      busy.length > MAX_AGENTS_NAMED ? counted(busy.length, 'agent') : new Intl.ListFormat('en').format(names);
    isAsking = true;
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      title: 'Quit Tickwork',
      message: `${who} ${busy.length === 1 ? 'is' : 'are'} in the middle of work.`,
      detail:
        'Quitting interrupts it, and no agent runs until you open Tickwork again. Closing the window leaves them running.',
      buttons: ['Keep running', 'Interrupt and quit'],
      defaultId: 0,
      cancelId: 0,
    });
    isAsking = false;
    if (response === 0) return;
  }
  app.quit();
}

/** The app outlives its window for as long as it has an agent to run. The demo ends with its window. */
export function outliveWindow(fleet: FleetView): void {
  app.on('window-all-closed', () => {
    const hasWork = fleet.agents.some(({ want, state }) => want !== 'stopped' || state === 'taken-over');
    if (process.env.TICKWORK_DEMO === '1' || (!hasWork && process.platform !== 'darwin')) app.quit();
  });
}
