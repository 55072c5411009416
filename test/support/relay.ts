import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** Stands on loopback between a client and a port, and spoils the line on request. */
export async function startRelay(port: number, { delayMs = 0 } = {}) {
  const sockets = new Set<Socket>();
  const faults = { isDown: false, losesRequests: false, losesAnswers: false };

  function carry(from: Socket, to: Socket, fault: 'losesRequests' | 'losesAnswers') {
    const later = (step: () => unknown) => (delayMs > 0 ? setTimeout(step, delayMs) : step());
    sockets.add(from.setNoDelay());
    from.on('error', () => undefined);
    from.on('data', (chunk) => faults[fault] || later(() => to.write(chunk)));
    from.on('close', () => sockets.delete(from) && later(() => to.destroySoon()));
  }

  const server = createServer((client) => {
    if (faults.isDown) return void client.destroy();
    const target = connect(port, '127.0.0.1');
    carry(client, target, 'losesRequests');
    carry(target, client, 'losesAnswers');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  /** Ends every connection, and takes none until `mend`. */
  function cut() {
    faults.isDown = true;
    for (const socket of sockets) socket.destroy();
  }

  return {
    port: server.address().port as number,
    faults,
    cut,
    mend: () => Object.assign(faults, { isDown: false, losesRequests: false, losesAnswers: false }),
    close() {
      cut();
      server.close();
    },
  };
}
