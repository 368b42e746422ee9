// Carries one connection over Kubernetes' channel protocol: each message starts with its channel's number, and
// the first two bytes on each channel are the port.
import type { Socket } from 'node:net';
import type { Duplex, Writable } from 'node:stream';
import * as ws from 'ws';

const [DATA, ERROR] = [0, 1];
const PORT_BYTES = 2;
const MAX_MESSAGE_BYTES = 16 << 20;

/** The framing of `ws`, which it exports without types. Its client would make a request of its own. */
const { Receiver, Sender } = ws as unknown as {
  Receiver: new (options: { maxPayload: number }) => Writable;
  Sender: new (socket: Duplex) => {
    send(data: Buffer, options: { binary: true; fin: true; mask: true }, sent: () => void): void;
    pong(data: Buffer, mask: true): void;
  };
};

/** Joins a local connection and a WebSocket whose handshake is done, until either ends. */
export function tunnel(local: Socket, remote: Duplex, onKubeletError: (message: string) => void): void {
  const sender = new Sender(remote);
  const receiver = new Receiver({ maxPayload: MAX_MESSAGE_BYTES });
  const portBytesDue = new Map([DATA, ERROR].map((channel) => [channel, PORT_BYTES]));
  const end = () => void remote.destroy();

  receiver.on('message', (message: Buffer) => {
    const channel = message[0] ?? -1;
    const due = portBytesDue.get(channel);
    if (due === undefined) return;
    portBytesDue.set(channel, Math.max(0, due - (message.length - 1)));
    const bytes = message.subarray(1 + due);
    if (bytes.length === 0) return;
    if (channel === ERROR) {
      onKubeletError(bytes.toString());
      local.destroy();
    } else if (!local.write(bytes)) remote.pause();
  });
  receiver.on('ping', (data: Buffer) => sender.pong(data, true));
  receiver.on('conclude', end).on('error', end);
  remote.on('data', (bytes: Buffer) => receiver.write(bytes));
  // Passing the end on is how a session learns that its forward has dropped.
  remote.on('end', end).on('error', end);
  remote.on('close', () => local.destroySoon());

  local.on('data', (bytes: Buffer) => {
    local.pause();
    const message = Buffer.concat([Buffer.of(DATA), bytes]);
    sender.send(message, { binary: true, fin: true, mask: true }, () => local.resume());
  });
  local.on('drain', () => remote.resume()).on('close', end);
  if (local.destroyed) end();
}
