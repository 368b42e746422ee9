import { type ClusterLink, connectCluster, type LinkOptions } from '../cluster';
import type { Reader, Session } from '../live/session';

/** An operator or a recording that is open: for one command, or for as long as the editor shows it. */
export interface Operator {
  /** A session has a status. Any other reader fails when the operator is out of reach. */
  reader: Reader & Partial<Pick<Session, 'status'>>;
  /** The signal cancels the linking, and a login that it waits for. */
  link(signal?: AbortSignal): Promise<ClusterLink>;
}

/** The operator's own cluster, or the reason why nothing can be checked against it. */
export function linkCluster(reader: Reader, options: LinkOptions): Promise<ClusterLink> {
  return connectCluster(reader, options);
}

export function isRecording(reader: Reader): boolean {
  return reader.recordedFindings !== undefined;
}
