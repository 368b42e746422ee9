// Findings for a file or a report that leaves the machine. They are found anew, from no more than it may hold.
import type { ClusterLink } from '../cluster';
import type { RecordedFinding } from '../live/recording/format';
import type { Reader, Session } from '../live/session';
import { type Disclosure, WithholdingReader } from '../live/withholding';
import type { Finding } from '../model/finding';
import { listOf } from '../model/wording';
import { isRuleId, knownSignatures, ruleTitles } from '../rules';
import { Diagnosis, type LiveResult } from './diagnosis';
import { noProject } from './project';

export interface Sharing {
  link: ClusterLink;
  /** What a diagnosis that has run for longer holds now, in words that may not be shared. */
  known?: () => readonly Finding[];
}

export class ShareableDiagnosis {
  private readonly diagnosis: Diagnosis;

  /** `reader` must be the session's, less what `disclosure` leaves out. */
  constructor(
    session: Session,
    reader: Reader,
    disclosure: Disclosure,
    private readonly sharing: Sharing,
  ) {
    const { messages, bodies, recordedFindings } = session as Session & Disclosure;
    const holdsMore = !disclosure.bodies && (bodies || (messages && !disclosure.messages));
    this.diagnosis = new Diagnosis(
      {
        read: (route, query) => reader.read(route, query),
        get status() {
          return session.unpaused.status;
        },
        recordedFindings: holdsMore ? recordedFindings?.map(wordedFromNames) : recordedFindings,
      },
      sharing.link,
    );
  }

  /** With `settle`, it waits for what counts only if it lasts. */
  async look(settle: boolean): Promise<LiveResult> {
    const result = await (settle ? this.diagnosis.settle() : this.diagnosis.look());
    const found = new Set(result.findings.map(({ rule }) => rule));
    const others = (this.sharing.known?.() ?? []).filter(({ rule }) => !found.has(rule));
    return { ...result, findings: [...result.findings, ...others.map(wordedFromNames)] };
  }

  close(): void {
    this.diagnosis.close();
  }
}

/** What a bug report may say of an operator: no free text from an error, and nothing that an object contains. */
export async function diagnoseForReport(
  session: Session,
  sharing: Sharing,
  project = noProject,
): Promise<LiveResult> {
  const reader = new WithholdingReader(session.unpaused, knownSignatures);
  const diagnosis = new ShareableDiagnosis(session, reader, {}, sharing);
  const result = await diagnosis.look(true).finally(() => diagnosis.close());
  return { ...result, findings: await project.place(result.findings) };
}

function wordedFromNames<T extends RecordedFinding>(finding: T): T {
  const { rule, subject = {} } = finding;
  const names = [
    subject.controller,
    subject.kind,
    listOf(subject.primaries ?? []),
    listOf(subject.objects ?? []),
  ];
  const title = isRuleId(rule) ? ruleTitles[rule] : rule;
  return { ...finding, message: `${title} (${names.filter(Boolean).join('; ') || 'the operator'}).` };
}
