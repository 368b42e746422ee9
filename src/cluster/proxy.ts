// Which proxy leads to an API server. It follows Go's x/net/http/httpproxy, which kubectl uses: the libraries for
// Node know no address ranges, and those are how clusters are usually exempted.
import { BlockList, isIP } from 'node:net';

/** Undefined for a direct connection. */
export function proxyFor(server: URL, proxyUrl?: string, env = process.env): URL | undefined {
  if (proxyUrl) return parseProxy(proxyUrl, "The cluster's proxy-url");
  const variable = (name: string) => env[name] || env[name.toLowerCase()];
  const name = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = variable(name);
  if (!proxy) return undefined;
  const [host, port] = [hostOf(server), portOf(server)];
  const exempt = ['127.0.0.0/8', '::1', ...(variable('NO_PROXY') ?? '').toLowerCase().split(',')];
  if (host === 'localhost' || exempt.some((entry) => covers(entry.trim(), host, port))) return undefined;
  return parseProxy(proxy.includes('://') ? proxy : `http://${proxy}`, name);
}

/** Without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function portOf(url: URL): string {
  return url.port || (url.protocol === 'https:' ? '443' : '80');
}

function parseProxy(text: string, origin: string): URL {
  const url = URL.parse(text);
  // The text is not quoted, since it may hold a password.
  if (!url || !/^(https?|socks5h?):$/.test(url.protocol))
    throw new Error(`${origin} is not an http, https or socks5 URL.`);
  return url;
}

function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, network, bits] = /^(.+)\/(\d{1,3})$/.exec(entry) ?? [];
  if (network) return inRange(host, network, Number(bits));
  const [, name = entry, onlyPort = port] =
    /^\[(.+)\]:(\d+)$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (!name || onlyPort !== port) return false;
  if (isIP(name) || isIP(host)) return inRange(host, name);
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function inRange(host: string, network: string, bits?: number): boolean {
  const version = isIP(network);
  const [family, width] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (!version || version !== isIP(host) || (bits ?? 0) > width) return false;
  const range = new BlockList();
  range.addSubnet(network, bits ?? width, family);
  return range.check(host, family);
}
