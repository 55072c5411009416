import { createStream } from 'rotating-file-stream';

export interface Log {
  write: (message: string) => void;
  close: () => Promise<void>;
}

/** `tickwork.log` in the data folder, and up to three older files beside it. */
export function openLog(dataFolder: string): Log {
  const stream = createStream('tickwork.log', { path: dataFolder, size: '2M', rotate: 3, mode: 0o600 });
  // A full disk is reported through the database, and must not be able to end the app from here.
  stream.on('error', () => undefined);
  return {
    write: (message) => {
      if (stream.writable) stream.write(`${new Date().toISOString()} ${message.replaceAll(/\p{Cc}+/gu, ' ')}\n`);
    },
    close: () =>
      new Promise((resolve) => {
        stream.end(() => {
          resolve();
        });
      }),
  };
}
