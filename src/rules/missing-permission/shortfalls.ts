// What an operator needs and is not granted, for the rule on requests and the rule on informers alike.
import type { Severity } from '../../model/finding';
import { type Group, groupsOf } from '../../model/groups';
import type { Grant, Installation, Need, Permissions } from '../../model/wiring';
import { isCustom, isMet, permits, resourceOf } from '../../model/wiring-needs';

/** The verbs that are missing on one resource. */
export interface Shortfall {
  /** The surest of the needs that are not met. */
  need: Need;
  verbs: string[];
  severity: Severity;
  lacking: Group<Lack>;
  /** Those that grant all of it. */
  granting: Installation[];
}

export interface Lack {
  installation: Installation;
  verbs: string[];
  /** It is granted, but in the operator's own namespace alone. */
  onlyAtHome: boolean;
}

interface Miss {
  need: Need;
  installation: Installation;
  sure: boolean;
  onlyAtHome: boolean;
}

export function shortfallsOf(permissions: Permissions, wanted: (need: Need) => boolean): Shortfall[] {
  const { needs, installations } = permissions;
  const misses = installations.flatMap((installation) =>
    missesOf(installation, permissions, needs.filter(wanted)),
  );
  return groupsOf(misses, ({ need }) => `${need.type.group} ${resourceOf(need)}`).flatMap((all) => {
    const shown = all.filter((miss) => isWorthTelling(miss, installations));
    // Markers that lack what their last output grants do no harm until that is generated again.
    const harms = ({ need, installation, sure }: Miss): boolean =>
      sure &&
      (installation.form !== 'markers' ||
        !installations.some(({ form, grants }) => form === 'generated' && isMet(grants, need)));
    const sure = shown.filter(harms);
    const told = shown.filter((miss) => sure.length === 0 || miss.sure);
    const [first, ...rest] = groupsOf(told, ({ installation }) => installation).map((same): Lack => ({
      installation: same[0].installation,
      verbs: verbsOf(same),
      onlyAtHome: same.every(({ onlyAtHome }) => onlyAtHome),
    }));
    if (!first) return [];
    return {
      need: (sure[0] ?? told.find(({ need }) => !need.doubtful) ?? told[0]!).need,
      verbs: verbsOf(told),
      severity: sure.length > 0 ? 'warning' : 'hint',
      lacking: [first, ...rest],
      granting: installations.filter(({ grants }) => told.every(({ need }) => isMet(grants, need))),
    };
  });
}

function missesOf(installation: Installation, { needs: all }: Permissions, needs: Need[]): Miss[] {
  if (installation.open) return [];
  const { form, grants, others } = installation;
  const lists = (rules: Grant[], { primary }: NonNullable<Need['controller']>): boolean =>
    !primary || rules.some((grant) => permits(grant, { type: primary, verb: 'list' }));
  const everyone = [...grants, ...others];
  const controllers = [...new Set(all.flatMap(({ controller }) => controller ?? []))];
  const run = new Set(controllers.filter((controller) => lists(everyone, controller)));
  // One that leaves out most controllers is not meant for them.
  const runsAll = form === 'markers' || form === 'quarkus' || run.size * 2 > controllers.length;
  const onOpenShift = grants.some(({ apiGroups }) =>
    apiGroups.some((group) => group.endsWith('.openshift.io')),
  );
  return needs.flatMap((need): Miss[] => {
    const { controller } = need;
    if (!runsAll && !(controller && run.has(controller))) return [];
    // Code that is not tied to the operator's own kinds may belong to another program, with another account.
    const isOwn = controller?.primary && isCustom(controller.primary) && lists(grants, controller);
    const rules = isOwn ? grants : everyone;
    const anywhere = controller ? rules.filter(({ reach }) => reach !== 'home') : rules;
    if (isMet(anywhere, need)) return [];
    const onlyAtHome = isMet(rules, need);
    const isLeftOut = controller && !run.has(controller) && form !== 'markers' && !isPrimaryWatch(need);
    if (isLeftOut) return [];
    const sure =
      !need.doubtful && !onlyAtHome && form !== 'snapshot' && (need.cause !== 'admission' || onOpenShift);
    return [{ need, installation, sure, onlyAtHome }];
  });
}

/** What may never run, in code that may not be the operator's, counts only if the project grants it somewhere. */
function isWorthTelling({ need }: Miss, installations: Installation[]): boolean {
  const isSpeculative =
    need.doubtful &&
    (!need.controller ||
      (need.use.action === 'write' && need.use.verb === 'apply' && need.verb === 'create'));
  return !isSpeculative || installations.some(({ grants }) => isMet(grants, need));
}

function isPrimaryWatch({ use }: Need): boolean {
  return use.action === 'watch' && use.as === 'primary';
}

function verbsOf(misses: Miss[]): string[] {
  return [...new Set(misses.map(({ need }) => need.verb))];
}
