// A diagnosis of all of a recording, where a fault may have come and gone.
import { isDeepStrictEqual } from 'node:util';
import type { RecordingSession } from '../live/recording/recording-session';
import { VerdictTracker } from '../live/verdicts';
import type { Finding } from '../model/finding';
import { clock } from '../model/operator/entry-wording';
import { rules } from '../rules';
import { isSame } from '../rules/engine/live/diagnoser';
import { Diagnosis, type LiveResult } from './diagnosis';
import { type Sighting, Sightings } from './sightings';

/** Of a longer recording, the rules see this many frames, and each one at which something began or ended. */
const EVEN_LOOKS = 300;
const SEVERITIES = ['hint', 'warning', 'error'];
const NO_CLUSTER =
  'Caches were not checked against the cluster, to which a flight recorder sends no request.';

export interface Review extends LiveResult {
  /** Only in a flight recording. */
  primaries?: Sighting[];
}

/** It moves the recording, and leaves it at its end. */
export async function review(recording: RecordingSession, signal?: AbortSignal): Promise<Review> {
  const tracker = new VerdictTracker(recording);
  const diagnosis = new Diagnosis(recording, undefined, { tracker });
  const sightings = recording.flight ? new Sightings(recording) : undefined;
  const found = new HeldFindings();
  const checked = { controllers: 0, sources: 0, primaries: 0, cachesCompared: 0 };
  const controllers = new Set<string>();
  const notChecked = new Set(recording.flight ? [NO_CLUSTER] : []);
  for (const position of positionsWorthALook(recording)) {
    signal?.throwIfAborted();
    recording.seek(position);
    const { state, commits } = recording;
    const result = await diagnosis.look();
    found.add(result.findings, state.now);
    for (const name of ['sources', 'primaries'] as const)
      checked[name] = Math.max(checked[name], result.checked[name]);
    for (const { name, running } of state.controllers) if (running) controllers.add(name);
    const isAnEnd = !!commits[position]?.stopping || position === commits.length - 1;
    await sightings?.add(await tracker.read(), isAnEnd);
    if (!isAnEnd) continue;
    for (const gap of result.notChecked) notChecked.add(gap);
    if (commits[position]?.unsettled)
      notChecked.add(
        `It stopped at ${clock(state.now)}, too soon to tell whether something that looked wrong would last.`,
      );
  }
  if (recording.cutOff) notChecked.add(recording.cutOff);
  const findings = found.causesFirst();
  return {
    // Of a single moment, there is no when to tell.
    findings: recording.times.length > 1 ? findings : findings.map((each) => ({ ...each, held: undefined })),
    checked: { ...checked, controllers: controllers.size },
    notChecked: [...notChecked],
    nothingChecked: controllers.size + checked.sources === 0,
    primaries: sightings?.worthTelling(),
  };
}

/** Moves to the last moment of the first fault, or else of the worst primary. A test suite ends with neither in sight. */
export async function seekTrouble(recording: RecordingSession): Promise<void> {
  const { findings, primaries = [] } = await review(recording);
  const unsettled = primaries.find(({ verdict }) => verdict.state !== 'settled');
  const at = findings.find(({ severity }) => severity !== 'hint')?.held?.at(-1)?.to ?? unsettled?.at;
  if (at !== undefined) recording.seek(recording.times.lastIndexOf(at));
}

function positionsWorthALook({ commits }: RecordingSession): number[] {
  const stride = Math.ceil(commits.length / EVEN_LOOKS);
  const outlines = commits.map((commit) =>
    JSON.stringify(commit?.findings?.map(({ rule, severity, subject }) => [rule, severity, subject])),
  );
  return [...commits.keys()].filter(
    (at) =>
      at % stride === 0 ||
      at === commits.length - 1 ||
      commits[at]?.stopping ||
      outlines[at] !== outlines[at - 1] ||
      outlines[at] !== outlines[at + 1],
  );
}

/** Each fault once, in its latest and gravest words, with the times at which it held. */
class HeldFindings {
  private readonly all: { finding: Finding; held: { from: number; to: number }[]; lastLook: number }[] = [];
  private looks = 0;

  add(findings: Finding[], now: number): void {
    const look = ++this.looks;
    for (const finding of findings) {
      const same = this.all.filter(
        (each) =>
          each.lastLook < look &&
          isSame(each.finding, finding) &&
          isDeepStrictEqual(each.finding.subject?.code, finding.subject?.code),
      );
      const known = same.find(({ lastLook }) => lastLook === look - 1) ?? same[0];
      if (!known) {
        this.all.push({ finding, held: [{ from: now, to: now }], lastLook: look });
        continue;
      }
      if (known.lastLook === look - 1) known.held.at(-1)!.to = now;
      else known.held.push({ from: now, to: now });
      if (SEVERITIES.indexOf(finding.severity) >= SEVERITIES.indexOf(known.finding.severity))
        known.finding = finding;
      known.lastLook = look;
    }
  }

  causesFirst(): Finding[] {
    const rank = ({ rule }: Finding): number => rules.findIndex(({ id }) => id === rule);
    return this.all.map(({ finding, held }) => ({ ...finding, held })).sort((a, b) => rank(a) - rank(b));
  }
}
