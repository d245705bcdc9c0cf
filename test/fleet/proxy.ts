// A TCP proxy on loopback between one process and PostgreSQL, for what a network can do to a connection.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { afterTest } from '../support/world.js';

export class DatabaseProxy {
  url;
  /** How many connections have been tried. */
  attempts = 0;
  /** Sees what the process sends, before it is passed on. */
  onSend: (text: string) => void = () => undefined;
  private state: 'open' | 'silent' | 'refusing' = 'open';
  private readonly sockets = new Set<Socket>();
  private readonly heldBack = [];

  static async to(databaseUrl) {
    const proxy = new DatabaseProxy();
    const target = new URL(databaseUrl);
    const server = createServer({ noDelay: true }, (socket) => proxy.accept(socket, target));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    afterTest(() => {
      proxy.refuse();
      server.close();
    });
    const { port } = server.address() as AddressInfo;
    proxy.url = Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${port}` }).href;
    return proxy;
  }

  /** Nothing gets through in either direction, and neither side is told. */
  silence() {
    this.state = 'silent';
  }

  /** Breaks every connection, and each new one. */
  refuse() {
    this.state = 'refusing';
    for (const socket of this.sockets) socket.destroy();
  }

  /** What was held back arrives late, as it does with TCP. */
  mend() {
    this.state = 'open';
    for (const deliver of this.heldBack.splice(0)) deliver();
  }

  private accept(client: Socket, { hostname, port }: URL) {
    this.attempts++;
    if (this.state === 'refusing') return void client.destroy();
    const server = connect({ host: hostname, port: Number(port || 5432), noDelay: true });
    client.on('data', (chunk) => this.onSend(chunk.toString()));
    this.pass(client, server);
    this.pass(server, client);
  }

  private pass(from: Socket, to: Socket) {
    const send = (deliver) => (this.state === 'silent' ? this.heldBack.push(deliver) : deliver());
    this.sockets.add(from);
    from.on('error', () => undefined);
    from.on('data', (chunk) => send(() => to.write(chunk)));
    from.on('close', () => {
      this.sockets.delete(from);
      send(() => to.end());
    });
  }
}
