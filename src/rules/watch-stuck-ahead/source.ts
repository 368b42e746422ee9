import { type SourceRule, wiringRule } from '../engine/source/common';

/** Releases of client-go that relist at their last version and keep to it when a server says that it is too large. */
const loopsOnAnyServer = /^v0\.(17\.0|18\.[0-5])$/;
const loopsOnOldServers = /^v0\.(18\.[6-8]|19\.0)$/;

export const source: SourceRule = wiringRule('watch-stuck-ahead', function* ({ clients }) {
  for (const { version, location, upgrade } of clients) {
    const servers = loopsOnAnyServer.test(version)
      ? 'an API server'
      : loopsOnOldServers.test(version) && 'an API server older than 1.18.6';
    if (!servers) continue;
    yield {
      severity: 'warning',
      message:
        `client-go ${version} does not recover when ${servers} answers "Too large resource version". An informer that meets a server ` +
        'which is behind it will list in a loop, with a stale cache, until the operator restarts. Upgrade to v0.18.9, v0.19.1 or later.',
      location,
      fixes: [upgrade],
      subject: { part: 'build' },
    };
  }
});
