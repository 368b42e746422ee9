// What a context's entries mean for a request. It follows client-go's tools/clientcmd and transport packages.
import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { decodeText } from '../model/text';
import type { KubeContext } from './kubeconfig';
import type { UserEntry } from './kubeconfig-file';
import { Login } from './login';
import { terminalPrompt } from './login-prompt';
import type { PluginCall } from './plugin-process';

export interface Credentials {
  headers: OutgoingHttpHeaders;
  ca?: string;
  cert?: string;
  key?: string;
  /** Tells of a 401, and says whether asking for credentials again may give better ones. */
  refused?(error: Error): boolean;
}

/** Files are read for each request, since tokens and certificates are rotated in place. */
export async function credentialsFor(context: KubeContext, signal?: AbortSignal): Promise<Credentials> {
  const headers = impersonation(context.user);
  // kubectl sends no credential in the clear.
  if (!isEncrypted(context)) return { headers };
  const ca = authorityOf(context);
  const call = pluginCallOf(context);
  if (!call) {
    const { user } = context;
    const cert = inlineOrFile(context, user['client-certificate-data'], user['client-certificate']);
    const key = cert && inlineOrFile(context, user['client-key-data'], user['client-key']);
    if (cert && !key) throw new Error(`Context "${context.name}" has a client certificate, but no key.`);
    return { headers: { ...headers, ...authorization(context) }, ca, cert, key };
  }
  const login = Login.of(call);
  const { credential, fresh } = await login.get(call, signal);
  return {
    headers: { ...headers, ...bearer(credential.token) },
    ca,
    cert: credential.cert,
    key: credential.key,
    refused(error) {
      login.refused(credential, fresh ? error : undefined);
      return !fresh;
    },
  };
}

export function allowLoginRetry(context: KubeContext): void {
  const call = pluginCallOf(context);
  if (call) Login.of(call).allowRetry();
}

const isEncrypted = ({ server }: KubeContext): boolean => server.startsWith('https:');

function authorityOf(context: KubeContext): string | undefined {
  const { cluster, name } = context;
  const ca = inlineOrFile(context, cluster['certificate-authority-data'], cluster['certificate-authority']);
  if (ca && cluster['insecure-skip-tls-verify'])
    throw new Error(`Context "${name}" has both a certificate authority and insecure-skip-tls-verify.`);
  return ca;
}

/** A plugin is used only when the user has no other credential. */
function pluginCallOf(context: KubeContext): PluginCall | undefined {
  const { name, server, cluster, user, prompt = terminalPrompt } = context;
  const other = user.token ?? user.tokenFile ?? user.username;
  if (!user.exec || other || user['client-certificate'] || user['client-certificate-data']) return undefined;
  const { command, args = [], env = [], provideClusterInfo } = user.exec;
  if (!command) throw new Error(`The credential plugin of context "${name}" has no command.`);
  const variables = Object.fromEntries(env.map(({ name, value = '' }) => [name, value]));
  const clusterInfo = () => ({
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'] || undefined,
    'certificate-authority-data': Buffer.from(authorityOf(context) ?? '').toString('base64') || undefined,
    'proxy-url': cluster['proxy-url'],
    config:
      cluster.extensions?.find((each) => each.name === 'client.authentication.k8s.io/exec')?.extension ??
      null,
  });
  return {
    plugin: { context: name, server, command, args, env: variables },
    exec: { ...user.exec, command },
    cluster: provideClusterInfo ? clusterInfo() : undefined,
    prompt,
  };
}

function authorization(context: KubeContext): OutgoingHttpHeaders {
  const { token, tokenFile, username, password = '', 'auth-provider': provider } = context.user;
  if (tokenFile) {
    try {
      return bearer(readText(context, tokenFile).trim() || token);
    } catch (error) {
      if (!token) throw error;
    }
  }
  if (token) return bearer(token);
  if (username)
    return { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` };
  if (provider && provider.name !== 'oidc') {
    throw new Error(
      `Context "${context.name}" uses the auth-provider "${provider.name}", which kubectl has replaced by a credential plugin.`,
    );
  }
  // Refreshing it would use up the refresh token, and the new one belongs in the kubeconfig, which only kubectl writes.
  return bearer(provider?.config?.['id-token']);
}

function bearer(token: string | undefined): OutgoingHttpHeaders {
  return token ? { authorization: `Bearer ${token.trim()}` } : {};
}

function impersonation(user: UserEntry): OutgoingHttpHeaders {
  const escape = (key: string) => encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
  const headers: [string, string | string[] | undefined][] = [
    ['impersonate-user', user.as],
    ['impersonate-uid', user['as-uid']],
    ['impersonate-group', user['as-groups']],
    ...Object.entries(user['as-user-extra'] ?? {}).map(([key, values]): [string, string[] | undefined] => [
      `impersonate-extra-${escape(key)}`,
      values,
    ]),
  ];
  // Node writes a header in Latin-1, and the server reads UTF-8.
  const bytes = (value: string) => Buffer.from(value).toString('latin1');
  return Object.fromEntries(
    headers.flatMap(([name, value]) => (value?.length ? [[name, [value].flat().map(bytes)]] : [])),
  );
}

function inlineOrFile(context: KubeContext, base64?: string, file?: string): string | undefined {
  return base64 ? Buffer.from(base64, 'base64').toString() : file && readText(context, file);
}

function readText({ name }: KubeContext, file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${file}, which context "${name}" names, cannot be read (${code}).`, { cause: error });
  }
}
