import { AttachError } from '../../live/errors';
import { messageOf } from '../../model/errors';
import { attachAndReveal } from '../core/attach';
import type { AttachSection, Host } from '../core/host';
import { live } from '../core/on-demand';
import { ask } from '../core/search';
import { inert } from '../core/text';
import { copyAgentArgument } from './agent-argument';

const LAST_URL = 'lastUrl';

export function urlSection(host: Host): AttachSection {
  return {
    title: 'Other ways',
    order: 100,
    entries: () => [
      {
        label: 'Attach to a URL…',
        icon: 'link',
        description: 'such as a forwarded port',
        run: () => attachToUrl(host),
      },
      {
        label: "Copy the agent's JVM argument",
        icon: 'copy',
        description: 'to start a Java operator so that it is listed here',
        run: () => copyAgentArgument(host),
      },
    ],
  };
}

/** Asks for the token only when none is stored for this address, or the stored one is refused. */
export async function attachToUrl(host: Host, given?: string): Promise<void> {
  const { normaliseUrl, urlTarget } = await live();
  const { secrets, workspaceState } = host.context;
  const url = normaliseUrl(given ?? (await askForUrl(workspaceState.get<string>(LAST_URL))));
  await workspaceState.update(LAST_URL, url);
  const secret = `token:${url}`;
  const stored = await secrets.get(secret);
  if (stored) {
    try {
      await attachAndReveal(host, urlTarget(url, stored));
      return;
    } catch (error) {
      if (!(error instanceof AttachError && error.step === 'authenticate')) throw error;
      await secrets.delete(secret);
    }
  }
  const token = await ask({
    title: inert(`Token for ${url}`),
    prompt: `${stored ? 'The stored token was refused. ' : ''}Enter the value of CACHEGLASS_TOKEN that the operator started with.`,
    password: true,
  });
  await attachAndReveal(host, urlTarget(url, token));
  await secrets.store(secret, token);
}

async function askForUrl(value: string | undefined): Promise<string> {
  const { normaliseUrl } = await live();
  return ask({
    title: "The probe's address",
    placeHolder: 'http://127.0.0.1:7654',
    prompt: 'In a remote window, 127.0.0.1 is the remote machine.',
    value,
    validateInput(text) {
      try {
        return void normaliseUrl(text);
      } catch (error) {
        return error instanceof AttachError ? error.advice : messageOf(error);
      }
    },
  });
}
