import { isatty } from 'node:tty';

/**
 * Resolves on Ctrl-C, on SIGTERM, or when nobody is left to read the output. From this call on, none of those ends
 * the process. A second signal does not hurry it, because one Ctrl-C arrives both directly and through the launcher.
 */
export function untilStopped(): Promise<'stopped'> {
  return new Promise((resolve) => {
    const stop = (): void => resolve('stopped');
    process.on('SIGINT', stop).on('SIGTERM', stop);
    // Ctrl-Break, on Windows.
    process.on('SIGBREAK', stop);
    // Node undoes what `nohup` arranges, but `nohup` also leaves no terminal that could hang up.
    process.on('SIGHUP', [0, 1, 2].some(isatty) ? stop : (): void => undefined);
    process.stdout.once('error', stop);
  });
}
