import { appendFile } from 'node:fs/promises';
import path from 'node:path';
import { inspect } from 'node:util';
import { LOG_FILE, LOG_MODE, logLine } from './log.ts';

/** Left alone, a bug would end this process or stop it at a dialog, and every agent with it. */
export function logFaults(dataFolder: string): void {
  const log = (error: unknown): void => {
    const line = logLine(`Uncaught: ${inspect(error)}`);
    appendFile(path.join(dataFolder, LOG_FILE), line, { mode: LOG_MODE }).catch(() => console.error(error));
  };
  process.on('uncaughtException', log).on('unhandledRejection', log);
  // Node calls its SQLite experimental at every start, and Electron's main process takes no flag against that.
  process.removeAllListeners('warning').on('warning', (warning) => {
    if (warning.name !== 'ExperimentalWarning') console.error(warning);
  });
}
