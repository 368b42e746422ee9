import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { deploymentTarget, podTarget } from '../cluster/pods';
import { connect } from '../live/connect';
import { announcements } from '../live/discovery';
import { AttachError } from '../live/errors';
import { pidTarget } from '../live/jvm';
import { openRecording } from '../live/recording/recording-session';
import type { Reader, Target } from '../live/session';
import { normaliseUrl, urlTarget } from '../live/targets';
import { positionAt } from './moment';
import { linkCluster, type Operator } from './operator';

export const TargetRequest = z.object({
  target: z.string().describe('A pid, a URL, pod/NAME, deployment/NAME or a recording.'),
  operatorNamespace: z.string().optional().describe("Of the pod or deployment. The context's unless given."),
  kubeconfig: z.string().optional().describe('As for kubectl.'),
  context: z.string().optional().describe('As for kubectl.'),
  tokenFile: z.string().optional().describe("Holds the probe's token. CACHEGLASS_TOKEN unless given."),
  at: z
    .string()
    .optional()
    .describe(
      'A moment of a recording: 14:03:27, 20s from its start, -5s from its end, or a time from a result. Without it, diagnose covers all of it and the others show its end.',
    ),
});
export type TargetRequest = z.infer<typeof TargetRequest>;

/** How a use case reaches whoever asked, while it runs. */
export interface Caller {
  /** Takes what is worth saying beside the result. */
  remark?: (text: string) => void;
  signal?: AbortSignal;
}

/** Opens a target for the length of one job. */
export async function withTarget<T>(
  request: TargetRequest,
  caller: Caller,
  job: (operator: Operator) => Promise<T>,
): Promise<T> {
  const { kubeconfig, context } = request;
  const operatorOf = (reader: Reader): Operator => ({
    reader,
    link: (signal = caller.signal) => linkCluster(reader, { kubeconfig, context, signal }),
  });
  if (request.at !== undefined && targetKindOf(request.target) !== 'file')
    throw new Error(`Only a recording has moments to choose from, and ${request.target} is no file.`);
  const target = await liveTarget(request);
  if (!target) {
    const recording = await openRecording(request.target);
    if (request.at !== undefined) recording.seek(positionAt(recording.times, request.at));
    else if (recording.cutOff) caller.remark?.(`${recording.cutOff} This is the last state that it holds.`);
    return job(operatorOf(recording));
  }
  const connection = await connect(target);
  try {
    return await job(operatorOf(connection.client));
  } finally {
    connection.close();
  }
}

export function targetKindOf(text: string): 'pid' | 'file' | 'url' | 'other' {
  if (/^\d+$/.test(text)) return 'pid';
  if (existsSync(text)) return 'file';
  return /^(https?:\/\/|[^/\s]+:\d+\/?$)/i.test(text) ? 'url' : 'other';
}

/** The way to a running operator, or undefined when the target is a recording. */
export async function liveTarget(request: TargetRequest): Promise<Target | undefined> {
  const { target: text, tokenFile } = request;
  const token = (): string | undefined =>
    tokenFile ? readFileSync(tokenFile, 'utf8').trim() : process.env.CACHEGLASS_TOKEN;
  const targetKind = targetKindOf(text);
  if (targetKind === 'pid') return pidTarget(Number(text));
  if (targetKind === 'file') return undefined;

  const [, kind, name] = /^(pods?|po|deployments?|deploy)\/([^/]+)$/.exec(text) ?? [];
  if (kind && name) {
    const { kubeconfig, context, operatorNamespace: namespace } = request;
    return (kind.startsWith('p') ? podTarget : deploymentTarget)({
      name,
      namespace,
      kubeconfig,
      context,
      fallbackToken: token,
    });
  }
  if (targetKind === 'url') {
    const url = normaliseUrl(text);
    const known = token() || (await announcedToken(url));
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

async function announcedToken(url: string): Promise<string | undefined> {
  const announced = url.replace('//localhost:', '//127.0.0.1:');
  return (await announcements()).find((each) => each.url === announced)?.token;
}
