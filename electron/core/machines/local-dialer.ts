import { connect } from 'node:net';
import { readOwnerRecord } from '../app/owner-record.ts';
import { toLine } from '../app/socket-protocol.ts';
import type { Line, LineEnd } from '../process/line.ts';
import type { Dialer } from './greeting.ts';

/** For a window that is the guest of a `tickwork run` on its own data folder. It starts no supervisor. */
export function localDialer(dataFolder: string): Dialer {
  return {
    name: 'tickwork run',
    dial: () => dial(dataFolder),
    explain: () => ({
      code: 'supervisor-gone',
      cause: '`tickwork run` has ended.',
      remedy: 'Start it again, or take over in this window.',
    }),
    toUpgrade: 'Restart that command, or take over.',
  };
}

function dial(dataFolder: string): Line {
  // With no record there is nothing to connect to, and connecting to the folder fails as to a dead socket.
  const { socket: path, token } = readOwnerRecord(dataFolder) ?? { socket: dataFolder, token: '' };
  const socket = connect(path).on('error', () => undefined);
  socket.write(toLine({ type: 'hello', token }));
  const ended = new Promise<LineEnd>((resolve) => socket.once('close', () => resolve({ code: null, complaint: '' })));
  return { input: socket, output: socket, ended, cut: () => socket.destroy() };
}
