// The flight recorder, for `run` and for the editor's terminals and launches.
import { isUnder } from '../launch/tag';
import type { FlightResult } from '../live/recording/flight';
import { FlightRecorder, type FlightRecorderOptions } from '../live/recording/flight-recorder';
import { knownSignatures } from '../rules';
import { Diagnosis } from './diagnosis';

export type { FlightRecorder, FlightResult };

export type RecorderOptions = Omit<FlightRecorderOptions, 'signatures' | 'examine' | 'isOurs'> & {
  tag: string;
};

/** Records the operators that are started under a tag. It has no cluster, so that it adds nothing to the audit log. */
export function startRecorder({ tag, ...options }: RecorderOptions): Promise<FlightRecorder> {
  return FlightRecorder.start({
    ...options,
    signatures: knownSignatures,
    examine: (reader) => new Diagnosis(reader),
    isOurs: (announcement) => isUnder(announcement.tag, tag),
  });
}
