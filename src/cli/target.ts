import { type Command, Option } from 'commander';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from '../live/connect';
import { announcements } from '../live/discovery';
import { AttachError } from '../live/errors';
import type { Reader, Target } from '../live/session';
import { normaliseUrl, urlTarget } from '../live/targets';
import { remark } from './output';

export interface TargetOptions {
  kubeconfig?: string;
  context?: string;
  operatorNamespace?: string;
  tokenFile?: string;
}

/** Declares a command whose first argument is a TARGET. */
export function targetCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument('<target>', 'a pid, a URL, pod/NAME, deployment/NAME or a recording')
    .option('--operator-namespace <namespace>', "of the pod or deployment (default: the context's)")
    .option('--kubeconfig <file>', 'as for kubectl')
    .option('--context <name>', 'as for kubectl')
    .option('--token-file <file>', "holds the probe's token (default: CACHEGLASS_TOKEN)");
}

export function projectOption(): Option {
  return new Option(
    '--project <folder>',
    "the operator's source, for lines and the config file (default: the working folder)",
  );
}

/** The way to a running operator, or undefined when the text names a recording. */
export async function liveTarget(text: string, options: TargetOptions): Promise<Target | undefined> {
  const token = () =>
    options.tokenFile ? readFileSync(options.tokenFile, 'utf8').trim() : process.env.CACHEGLASS_TOKEN;
  if (/^\d+$/.test(text)) return (await import('../live/jvm')).pidTarget(Number(text));
  if (existsSync(text)) return undefined;

  const [, kind, name] = /^(pods?|po|deployments?|deploy)\/([^/]+)$/.exec(text) ?? [];
  if (kind && name) {
    const { podTarget, deploymentTarget } = await import('../cluster/pods');
    const { kubeconfig, context, operatorNamespace: namespace } = options;
    return (kind.startsWith('p') ? podTarget : deploymentTarget)({
      name,
      namespace,
      kubeconfig,
      context,
      fallbackToken: token,
    });
  }
  if (/^(https?:\/\/|[^/\s]+:\d+\/?$)/i.test(text)) {
    const url = normaliseUrl(text);
    const announced = async () =>
      (await announcements()).find((each) => each.url === url.replace('//localhost:', '//127.0.0.1:'));
    const known = token() || (await announced())?.token;
    if (!known)
      throw new AttachError(
        'authenticate',
        `No token is known for ${url}.`,
        'Set CACHEGLASS_TOKEN, or give --token-file.',
      );
    return urlTarget(url, known);
  }
  throw new AttachError(
    'find the operator',
    `"${text}" is not a pid, a URL, pod/NAME, deployment/NAME or a file that exists.`,
    'Run "cacheglass ps" to list local operators.',
  );
}

/** Opens a TARGET for the length of one job. */
export async function withTarget(
  text: string,
  options: TargetOptions,
  job: (reader: Reader, isRecording: boolean) => Promise<void>,
): Promise<void> {
  const target = await liveTarget(text, options);
  if (!target) {
    const recording = await (await import('../live/recording/recording-session')).openRecording(text);
    if (recording.cutOff) remark(`${recording.cutOff} This is the last state before the cut.`);
    return job(recording, true);
  }
  const connection = await connect(target);
  try {
    await job(connection.client, false);
  } finally {
    connection.close();
  }
}
