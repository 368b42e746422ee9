import * as vscode from 'vscode';
import type { Reader, Session } from '../../live/session';
import { messageOf } from '../../model/errors';
import { groupsOf } from '../../model/groups';
import { selectionsOf, whyIncomparable } from '../../model/operator/selection';
import type { Wiring } from '../../model/wiring';
import { MAX_LIMIT } from '../../protocol/constants';
import type { Source } from '../../protocol/state';
import type { Host } from '../core/host';
import { type Choice, choose } from '../core/search';
import { dotted, inert } from '../core/text';
import type { Lens } from './lens';
import {
  type Candidates,
  describeImpacts,
  type Impact,
  impactOf,
  selectorEdits,
  typedAt,
} from './selector-impact';

/** For how long a listing serves. Neither the operator nor the API server is asked at each keystroke. */
const KEEP_MS = { cache: 3000, cluster: 30_000 };
const CLUSTER_PATIENCE_MS = 20_000;

interface Kept {
  answers: Map<string, { until: number; answer: Promise<unknown> }>;
  candidates: Map<string, { until: number; candidates: Candidates }>;
}

/** Above a selector that differs from the running operator's: what that would change. */
export class SelectorLenses {
  private readonly kept = new WeakMap<Session, Kept>();

  constructor(
    private readonly host: Host,
    private readonly onDidLearn: () => void,
  ) {}

  async of(session: Session, wiring: Wiring, file: string): Promise<Lens[]> {
    const edits = selectorEdits(wiring, session.state);
    const spots = edits.flatMap((edit) =>
      typedAt(edit).flatMap((location) => (location.file === file ? { edit, location } : [])),
    );
    const lines = groupsOf(spots, ({ location }) => location.range.start.line).map(async (group) => {
      const impacts = await Promise.all(
        [...new Set(group.map(({ edit }) => edit))].map((edit) =>
          impactOf(this.readerOf(session), edit, (source) => this.candidatesOf(session, source)),
        ),
      );
      const inForce = new Set(impacts.map(({ edit }) => `"${edit.source.labelSelector ?? ''}"`));
      const gaps = new Set(
        impacts.flatMap(({ lostGap, gainedGap }) => [lostGap ?? [], gainedGap ?? []].flat()),
      );
      return describeImpacts(impacts).map((text) => ({
        location: group[0].location,
        text,
        tooltip: [`${session.info.name} runs with ${[...inForce].join(' and ')}.`, ...gaps].join(' '),
        command: 'cacheglass.showSelectorImpact',
        argument: { session, impacts },
      }));
    });
    return (await Promise.all(lines)).flat();
  }

  private keptFor(session: Session): Kept {
    const kept = this.kept.get(session) ?? { answers: new Map(), candidates: new Map() };
    this.kept.set(session, kept);
    return kept;
  }

  private readerOf(session: Session): Reader {
    const { answers } = this.keptFor(session);
    return {
      read(route, query) {
        const id = route + JSON.stringify(query);
        if ((answers.get(id)?.until ?? 0) <= Date.now())
          answers.set(id, { until: Date.now() + KEEP_MS.cache, answer: session.read(route, query) });
        return answers.get(id)!.answer as never;
      },
    };
  }

  /** Gives what is known, and has the rest listed meanwhile. */
  private candidatesOf(session: Session, source: Source): Candidates {
    const { candidates: known } = this.keptFor(session);
    const { until = 0, candidates = { reason: 'The cluster is being asked.' } } = known.get(source.id) ?? {};
    if (until > Date.now()) return candidates;
    known.set(source.id, { until: Infinity, candidates });
    void listCandidates(this.host, session, source)
      .catch((error: unknown) => ({ reason: messageOf(error) }))
      .then((listed) => {
        known.set(source.id, { until: Date.now() + KEEP_MS.cluster, candidates: listed });
        this.onDidLearn();
      });
    return candidates;
  }
}

/** Typing is no request to use the kubeconfig, so it gets only the link that the background comparison has. */
async function listCandidates(host: Host, session: Session, source: Source): Promise<Candidates> {
  const why = session.status.kind === 'live' ? whyIncomparable(source) : 'the operator is not live';
  if (why) return { reason: `The cluster was not asked, since ${why}.` };
  if (!vscode.workspace.getConfiguration('cacheglass').get('compareInBackground', true))
    return { reason: 'The setting cacheglass.compareInBackground is off.' };
  const { cluster, reason } = await host.clusters.known(session);
  if (!cluster) return { reason };
  const signal = AbortSignal.timeout(CLUSTER_PATIENCE_MS);
  const objects = [];
  for (const { namespace, fieldSelector } of selectionsOf(source)) {
    for await (const { items } of cluster.list(source.type, { namespace, fieldSelector, signal })) {
      objects.push(...items.map(({ key, labels }) => ({ key, labels })));
      if (objects.length > MAX_LIMIT) return { objects: objects.slice(0, MAX_LIMIT), isWhole: false };
    }
  }
  return { objects, isWhole: true };
}

/** Lists every object and primary behind the lenses, and opens the one that is chosen. */
export async function showSelectorImpact({
  session,
  impacts,
}: {
  session: Session;
  impacts: Impact[];
}): Promise<void> {
  const choices = impacts.flatMap(({ edit: { controller, source }, lost, gained, bereft }) => {
    const place = { sessionId: session.id, controller: controller.name };
    const object =
      (icon: string, fate: string, command: string) =>
      (key: string): Choice<[string, object]> => ({
        label: key,
        description: dotted(source.type.kind, fate),
        icon,
        value: [command, { ...place, source: source.id, key }],
      });
    return [
      ...lost.map(object('remove', 'would be lost', 'cacheglass.openObject')),
      ...gained.map(object('add', 'would be gained', 'cacheglass.diffObject')),
      ...[...new Set(bereft)].map((primary): Choice<[string, object]> => ({
        label: primary,
        description: dotted(controller.type?.kind, `would lose a ${source.type.kind}`),
        icon: 'warning',
        value: ['cacheglass.showPrimary', { ...place, primary }],
      })),
    ];
  });
  const gaps = new Set(impacts.flatMap(({ lostGap, gainedGap }) => [lostGap ?? [], gainedGap ?? []].flat()));
  if (choices.length === 0)
    return void vscode.window.showInformationMessage(
      inert(['No object is known to be affected.', ...gaps].join(' ')),
    );
  await vscode.commands.executeCommand(...(await choose('With this selector', choices)));
}
