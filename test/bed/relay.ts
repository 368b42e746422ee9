import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A TCP relay on loopback, for cutting or stalling the connections to a server of ours. */
export class Relay {
  /** While true, new connections are closed at once. */
  refusing = false;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((client) => {
    if (this.refusing) return void client.destroy();
    const upstream = connect(this.upstreamPort, '127.0.0.1');
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      this.sockets.add(from);
      from.setNoDelay().pipe(to);
      from.on('error', () => to.destroy()).on('close', () => this.sockets.delete(from));
    }
  });

  private constructor(public upstreamPort: number) {}

  static async to(upstreamPort: number): Promise<Relay> {
    const relay = new Relay(upstreamPort);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  cut(): void {
    for (const socket of this.sockets) socket.resetAndDestroy();
  }

  /** Open connections stay open and carry nothing more. */
  stall(): void {
    for (const socket of this.sockets) socket.unpipe().pause();
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }
}
