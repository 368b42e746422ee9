import * as z from 'zod';
import { attach } from '../live/live-session';
import { record, type RecordOptions } from '../live/recording/record';
import type { Session } from '../live/session';
import type { Disclosure } from '../live/withholding';
import { Count } from '../protocol/common';
import { knownSignatures } from '../rules';
import { linkCluster } from './operator';
import { ShareableDiagnosis, type Sharing } from './shareable';
import { type Caller, liveTarget, TargetRequest } from './target';

export const RecordRequest = TargetRequest.omit({ at: true }).extend({
  output: z.string().describe('The file to write.'),
  forMs: z.number().nonnegative().optional().describe('How long to keep recording. One moment unless given.'),
  messages: z.boolean().optional().describe("Include errors' free text, as the probe scrubbed it."),
  bodies: z.boolean().optional().describe('Include what objects contain, and messages.'),
});
export type RecordRequest = z.infer<typeof RecordRequest>;

export const RecordResult = z.object({
  name: z.string().describe("The operator's."),
  frames: Count,
  holds: z.string().describe('What the file holds, for whoever is about to share it.'),
  notes: z.array(z.string()).describe('Why it ended early, or lacks its end.'),
});
export type RecordResult = z.infer<typeof RecordResult>;

export type SaveOptions = Disclosure & Pick<RecordOptions, 'forMs' | 'stop' | 'onFrame'>;

/** Records a running operator. The caller's signal ends it early, and what was recorded is saved. */
export async function recordTarget(request: RecordRequest, caller: Caller = {}): Promise<RecordResult> {
  const target = await liveTarget(request);
  if (!target) throw new Error(`${request.target} is a file. Only a running operator can be recorded.`);
  const session = await attach(target);
  try {
    const link = await linkCluster(session, request);
    return await recordSession(session, request.output, { ...request, stop: caller.signal }, { link });
  } finally {
    session.close();
  }
}

export async function recordSession(
  session: Session,
  file: string,
  options: SaveOptions,
  sharing: Sharing,
): Promise<RecordResult> {
  // A copy of a recording cannot hold more than the recording does.
  const held = session as Disclosure;
  const bodies = options.bodies && held.bodies !== false;
  const disclosure = { bodies, messages: (options.messages || options.bodies) && held.messages !== false };
  let diagnosis: ShareableDiagnosis | undefined;
  try {
    const { frames, full, ended } = await record(session, file, {
      ...options,
      ...disclosure,
      signatures: knownSignatures,
      async findings(reader) {
        diagnosis ??= new ShareableDiagnosis(session, reader, disclosure, sharing);
        // A single frame has no later one to hold what takes time to find.
        return (await diagnosis.look(!options.forMs)).findings;
      },
    });
    const { status } = session.unpaused;
    const notes = [
      ...(full ? ['The recording reached its size limit and ended early.'] : []),
      ...(ended ? ['The operator ended, and so did the recording.'] : []),
      ...(!ended && 'reason' in status ? [`The operator was out of reach at the end. ${status.reason}`] : []),
    ];
    return { name: session.info.name, frames, holds: describeContents(disclosure), notes };
  } finally {
    diagnosis?.close();
  }
}

function describeContents({ messages, bodies }: Disclosure): string {
  const always = "It holds names, labels, index values, class names and the API server's address";
  const scrubbed =
    'Known secrets are masked, but one in an unknown form may remain: read it before you share it.';
  if (bodies) return `${always}, error messages, and what objects contain. ${scrubbed}`;
  return messages
    ? `${always}, and error messages, but not what objects contain. ${scrubbed}`
    : `${always}, but no error's free text, and not what objects contain.`;
}
