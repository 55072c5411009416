import { createStream, type RotatingFileStream } from 'rotating-file-stream';

export interface Log {
  write: (message: string) => void;
  close: () => Promise<void>;
}

export const LOG_FILE = 'tickwork.log';
export const LOG_MODE = 0o600;

/** `tickwork.log` in the data folder, and up to three older files beside it. */
export function openLog(dataFolder: string): Log {
  // A full disk is reported through the database, and must not be able to end the app from here.
  const open = (): RotatingFileStream =>
    createStream(LOG_FILE, { path: dataFolder, size: '2M', rotate: 3, mode: LOG_MODE }).on('error', () => undefined);
  let stream = open();
  let isClosed = false;
  return {
    write: (message) => {
      if (isClosed) return;
      // An error ends a stream for good, though the disk gets room again, or Windows lets go of a file to be renamed.
      if (!stream.writable) stream = open();
      stream.write(logLine(message));
    },
    close: () =>
      new Promise((resolve) => {
        isClosed = true;
        stream.end(() => {
          resolve();
        });
      }),
  };
}

export function logLine(message: string): string {
  return `${new Date().toISOString()} ${message.replaceAll(/\p{Cc}+/gu, ' ')}\n`;
}
