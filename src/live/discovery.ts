import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { Announcement } from '../protocol/routes';
import { isLoopback, ProbeClient } from './client';
import { ConnectionError } from './errors';

const MAX_FILE_BYTES = 64 << 10;
const CHECK_TIMEOUT_MS = 2000;

export function discoveryFolder(): string {
  return process.env.CACHEGLASS_DISCOVERY_DIR || path.join(homedir(), '.cacheglass', 'operators');
}

/** What living processes have announced, newest first, without contacting them. */
export async function announcements(folder = discoveryFolder()): Promise<Announcement[]> {
  const names = await readdir(folder).catch(() => []);
  const read = await Promise.all(
    names.filter((name) => /^\d+\.json$/.test(name)).map((name) => readAnnouncement(path.join(folder, name))),
  );
  return read
    .filter((each): each is Announcement => !!each && isAlive(each.pid))
    .sort((a, b) => b.startedAt - a.startedAt);
}

/** The local operators that have a probe, newest first. A file whose pid or port was reused is left out. */
export async function discover(folder = discoveryFolder()): Promise<Announcement[]> {
  const announced = await announcements(folder);
  const current = await Promise.all(announced.map(isCurrent));
  return announced.filter((_, index) => current[index]);
}

async function readAnnouncement(file: string): Promise<Announcement | undefined> {
  try {
    if ((await stat(file)).size > MAX_FILE_BYTES) return undefined;
    const announcement = Announcement.parse(JSON.parse(await readFile(file, 'utf8')));
    return isLoopback(new URL(announcement.url)) ? announcement : undefined;
  } catch {
    // Its process removed it just now, or it is not an announcement.
    return undefined;
  }
}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

async function isCurrent(announcement: Announcement): Promise<boolean> {
  const client = new ProbeClient(announcement, CHECK_TIMEOUT_MS);
  try {
    return (await client.read('info', {})).instance === announcement.instance;
  } catch (error) {
    // A busy probe, or an operator held at a breakpoint, is still there.
    return !(error instanceof ConnectionError) || error.kind === 'timeout';
  } finally {
    client.close();
  }
}
