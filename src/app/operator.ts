import type { ClusterLink, KubeOptions } from '../cluster';
import type { Reader, Session } from '../live/session';

/** An operator or a recording that is open: for one command, or for as long as the editor shows it. */
export interface Operator {
  /** A session has a status. Any other reader fails when the operator is out of reach. */
  reader: Reader & Partial<Pick<Session, 'status'>>;
  link(): Promise<ClusterLink>;
}

/** The operator's own cluster, or the reason why nothing can be checked against it. */
export async function linkCluster(reader: Reader, options: KubeOptions): Promise<ClusterLink> {
  return (await import('../cluster')).connectCluster(reader, options);
}

export function isRecording(reader: Reader): boolean {
  return reader.recordedFindings !== undefined;
}
