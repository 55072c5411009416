import { app, session } from 'electron';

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
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => app.quit());
}
