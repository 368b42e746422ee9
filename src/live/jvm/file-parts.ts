import { open, stat } from 'node:fs/promises';

/** The first bytes of a file, or with a negative length the last. Empty when it is not a readable, plain file. */
export async function readPart(file: string, length: number): Promise<Buffer> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) return Buffer.alloc(0);
    const handle = await open(file);
    try {
      const buffer = Buffer.alloc(Math.min(Math.abs(length), stats.size));
      await handle.read(buffer, 0, buffer.length, length < 0 ? stats.size - buffer.length : 0);
      return buffer;
    } finally {
      await handle.close();
    }
  } catch {
    return Buffer.alloc(0);
  }
}
