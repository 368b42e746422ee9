import type { Announcement } from '../protocol/routes';
import { discover, discoveryFolder } from './discovery';
import { AttachError } from './errors';
import type { Target } from './session';

/**
 * A local operator. When its process is gone, it follows a successor: a process of the same name and working
 * folder that was not already running beside it. A probe that is loaded again into the same process is one too.
 */
export function localTarget(first: Announcement, folder = discoveryFolder()): Target {
  let current = first;
  let newestKnown = first.startedAt;
  return {
    id: `local:${first.name}:${first.pid}`,
    async resolve() {
      const running = await discover(folder);
      const same = running.find(({ instance }) => instance === current.instance);
      const successor = running.find(
        ({ pid, name, cwd, startedAt }) =>
          cwd === current.cwd && (pid === current.pid || (name === current.name && startedAt > newestKnown)),
      );
      const found = same ?? successor;
      if (!found) {
        throw new AttachError(
          'find the operator',
          `${current.name} (pid ${current.pid}) is not running.`,
          'Start it again with the probe.',
        );
      }
      current = found;
      newestKnown = Math.max(newestKnown, ...running.map(({ startedAt }) => startedAt));
      return { url: found.url, token: found.token };
    },
  };
}

export function isLocal({ id }: { id: string }): boolean {
  return id.startsWith('local:');
}

/** The address in one spelling, so that it can key a stored token. Rejects what is not a plain HTTP address. */
export function normaliseUrl(text: string): string {
  const trimmed = text.trim();
  const spelled = trimmed.includes('://') ? trimmed : `http://${trimmed}`;
  const url = URL.canParse(spelled) ? new URL(spelled) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new AttachError(
      'find the operator',
      "That is not a probe's address.",
      'Write it like http://127.0.0.1:7654, without a user name or password.',
    );
  }
  return url.origin + url.pathname.replace(/\/(v1(\/\w*)?)?$/, '');
}

export function urlTarget(address: string, token: string): Target {
  const url = normaliseUrl(address);
  if (!/^[\x21-\x7e]+$/.test(token.trim())) {
    throw new AttachError(
      'authenticate',
      'The token is empty, or has spaces or characters outside ASCII.',
      'Copy it again.',
    );
  }
  return { id: url, resolve: () => Promise.resolve({ url, token: token.trim() }) };
}
