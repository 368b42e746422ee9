import { once } from 'node:events';
import * as http from 'node:http';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';

/** A fake: an HTTP proxy and a SOCKS5 proxy that carry every connection to one address, whatever name is asked for. */
export class FakeProxy {
  /** Each `host:port` that was asked for. */
  readonly asked: string[] = [];
  private readonly sockets = new Set<Socket>();
  private readonly http = http.createServer().listen(0, '127.0.0.1');
  private readonly socks = createServer().listen(0, '127.0.0.1');

  private constructor(private readonly target: { host: string; port: number }) {
    this.http.on('connect', ({ url, headers }, client: Socket) => {
      this.track(client);
      if (headers['proxy-authorization'] !== `Basic ${btoa('ann:p@ss')}`)
        return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      this.carry(client, url!, 'HTTP/1.1 200 OK\r\n\r\n');
    });
    this.socks.on('connection', (client) => {
      this.track(client).once('data', () => {
        client.write(Buffer.of(5, 0));
        client.once('data', (request: Buffer) => {
          const name = `${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`;
          this.carry(client, name, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        });
      });
    });
  }

  static async start(host: string, port: number): Promise<FakeProxy> {
    const proxy = new FakeProxy({ host, port });
    await Promise.all([once(proxy.http, 'listening'), once(proxy.socks, 'listening')]);
    return proxy;
  }

  get httpUrl(): string {
    return `http://ann:p%40ss@${addressOf(this.http)}`;
  }

  get socksUrl(): string {
    return `socks5://${addressOf(this.socks)}`;
  }

  close(): void {
    this.http.close();
    this.socks.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private carry(client: Socket, name: string, greeting: string | Buffer): void {
    this.asked.push(name);
    const server = this.track(connect(this.target));
    client.write(greeting);
    client.on('close', () => server.destroy()).pipe(server);
    server.pipe(client);
  }

  private track(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
  }
}

const addressOf = (server: Server) => `127.0.0.1:${(server.address() as AddressInfo).port}`;
