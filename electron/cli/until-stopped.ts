const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Resolves on Ctrl-C, on SIGTERM, or when nobody is left to read the output. From this call on, none of those ends
 * the process. A second signal does not hurry it, because one Ctrl-C arrives both directly and through the launcher.
 */
export function untilStopped(): Promise<'stopped'> {
  return new Promise((resolve) => {
    const stop = (): void => resolve('stopped');
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    process.stdout.once('error', stop);
  });
}
