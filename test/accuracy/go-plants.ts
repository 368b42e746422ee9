import { createGoFrontend } from '../../src/source/go';
import { type Language, misspell, pattern, type Plant } from './plant';

const NAME = String.raw`(?:"[^"\n]+"|[\w.]+)`;
const ARGUMENT = String.raw`(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+`;
const SET_CONTROLLER = String.raw`\b\w+\.SetControllerReference\(`;
const CALLBACK = String.raw`\b(\w+) \w*[cC]lient\.Object\) (?:\[\]string|\[\]\w+\.Request|bool) \{`;
const OTHER_KIND = 'plantedcore.LimitRange';

/** Planted code imports its packages under names that no project uses. */
const packages = {
  plantedcore: 'k8s.io/api/core/v1',
  plantedrbac: 'k8s.io/api/rbac/v1',
  plantedfields: 'k8s.io/apimachinery/pkg/fields',
  plantedlabels: 'k8s.io/apimachinery/pkg/labels',
  plantedbuilder: 'sigs.k8s.io/controller-runtime/pkg/builder',
  plantedcache: 'sigs.k8s.io/controller-runtime/pkg/cache',
  plantedclient: 'sigs.k8s.io/controller-runtime/pkg/client',
  plantedutil: 'sigs.k8s.io/controller-runtime/pkg/controller/controllerutil',
  plantedpredicate: 'sigs.k8s.io/controller-runtime/pkg/predicate',
  plantedcontext: 'context',
};

/** The name stands in or near a call of IndexField, so a List by it is a cached one. */
const isIndexed = (name: string, all: string) =>
  [...all.matchAll(/\bIndexField\(/g)].some(({ index }) =>
    all.slice(index, index + 300).includes(name.replace(/^\w+\./, '')),
  );
const ownsSomething = (_text: string, _match: RegExpExecArray, all: string) => /\bOwns\(/.test(all);
const mayNotListOtherKind = (_text: string, _match: RegExpExecArray, all: string) =>
  all.includes('+kubebuilder:rbac') && !/\+kubebuilder:rbac.*(limitranges|resources="?\*)/.test(all);

const plants: Plant[] = [
  {
    name: 'misspell an index',
    rule: 'unknown-index',
    site: pattern(String.raw`(?:MatchingFields\{|OneTermEqualSelector\()\s*(${NAME})(?=\s*[:,])`),
    applies: (_, [, name], all) => isIndexed(name, all),
    replace: misspell,
  },
  {
    name: 'negate a field of a cached List',
    rule: 'unsupported-field-selector',
    site: pattern(String.raw`\w+\.MatchingFields\{\s*(${NAME}):[^{}]*\}`),
    applies: (_, [, name], all) => isIndexed(name, all),
    replace: ([, name]) =>
      `plantedclient.MatchingFieldsSelector{Selector: plantedfields.OneTermNotEqualSelector(${name}, "a")}`,
  },
  {
    name: 'repeat an index',
    rule: 'duplicate-name',
    site: pattern(
      String.raw`^\t+(?:(?:if )?err :?= |return )([\w.()]+\.IndexField\(${ARGUMENT},${ARGUMENT},${ARGUMENT}),`,
      'm',
    ),
    replace: ([whole, call]) => `if err := ${call}, nil); err != nil { panic(err) }\n${whole}`,
  },
  {
    name: 'assert another type',
    rule: 'callback-type-mismatch',
    site: pattern(
      String.raw`(?:${CALLBACK}(?:(?!\bfunc\b)[^]){0,300}?\b\1|\b(?:e|ev|evt|event)\.Object(?:New|Old)?)\.\(\*\w+\.\w+\)`,
    ),
    replace: ([whole]) => whole.replace(/\w+\.\w+\)$/, `${OTHER_KIND})`),
  },
  {
    name: 'drop the namespace of a request',
    rule: 'mapper-scope-mismatch',
    site: pattern(
      String.raw`(\bNamespacedName:\s*\w+\.(?:NamespacedName|ObjectKey)\{[^{}]*?)\bNamespace:(?:[^(){},]|\([^()]*\))+,?`,
    ),
    replace: ([, start]) => start,
  },
  {
    name: 'filter a kind without a generation',
    rule: 'generation-filter-drops-updates',
    site: /\bOwns\(&\w+\.(?:ConfigMap|Secret|Service|ServiceAccount|Role|RoleBinding)\{\}(?=\))/g,
    replace: ([whole]) =>
      `${whole}, plantedbuilder.WithPredicates(plantedpredicate.GenerationChangedPredicate{})`,
  },
  {
    name: 'read before the start',
    rule: 'cache-read-before-start',
    site: /^\t(?:(?:if )?err :?= |return |\w+\()(mgr|manager)\.Start\(/gm,
    replace: ([whole, manager]) =>
      `_ = ${manager}.GetClient().List(plantedcontext.TODO(), &${OTHER_KIND}List{})\n${whole}`,
  },
  {
    name: 'set an owner that is no controller',
    rule: 'mapper-key-not-set',
    site: pattern(SET_CONTROLLER),
    applies: ownsSomething,
    replace: () => 'plantedutil.SetOwnerReference(',
  },
  {
    name: 'set no owner',
    rule: 'mapper-key-not-set',
    site: pattern(String.raw`${SET_CONTROLLER}${ARGUMENT},${ARGUMENT},${ARGUMENT},?\s*\)`),
    applies: ownsSomething,
    replace: () => 'error(nil)',
  },
  {
    name: 'own a cluster-scoped object',
    rule: 'illegal-owner-reference',
    site: pattern(String.raw`(${SET_CONTROLLER}${ARGUMENT},)${ARGUMENT}`),
    replace: ([, start]) => `${start} &plantedrbac.ClusterRole{}`,
  },
  {
    name: 'watch a kind without a marker',
    rule: 'missing-watch-permission',
    site: /\bNewControllerManagedBy\(\w+\)/g,
    applies: mayNotListOtherKind,
    replace: ([whole]) => `${whole}.Owns(&${OTHER_KIND}{})`,
  },
  {
    name: 'get a kind without a marker',
    rule: 'missing-watch-permission',
    site: pattern(
      String.raw`(\br\.(?:[cC]lient\.)?Get\(\s*ctx,(?:[^(){},]|\([^()]*\)|\{[^{}]*\})+,)\s*&?\w+(?=,?\s*\))`,
    ),
    applies: mayNotListOtherKind,
    replace: ([, start]) => `${start} &${OTHER_KIND}{}`,
  },
  {
    name: 'select a label that is not set',
    rule: 'selector-excludes-own-object',
    site: /\b(?:ctrl|controllerruntime|manager|\w*[cC]ache)\.Options\{/g,
    applies: (text, [whole], all) =>
      /\.(Create|CreateOrUpdate|CreateOrPatch)\(\s*ctx\b/.test(all) &&
      /\b(NewManager|manager\.New)\(/.test(text) &&
      !text.includes('DefaultLabelSelector') &&
      (/ache\./.test(whole) || !/\bCache\b/.test(text)),
    replace: ([whole]) => {
      const selector =
        'DefaultLabelSelector: plantedlabels.SelectorFromSet(plantedlabels.Set{"planted": "yes"}),';
      return whole + (/ache\./.test(whole) ? selector : `Cache: plantedcache.Options{${selector}},`);
    },
  },
  {
    name: 'break a label key',
    rule: 'invalid-selector',
    site: /\b(?:MatchingLabels|SelectorFromSet\(labels\.Set|MatchingLabels\(map\[string\]string)\{/g,
    replace: ([whole]) => `${whole}"a b": "c",`,
  },
];

export const go: Language = {
  suffix: '.go',
  createFrontend: createGoFrontend,
  plants,
  // A Get can be planted in hundreds of places, which would drown the other faults.
  places: 5,
  isOperator: (file) =>
    !/_test\.go$|(^|\/)(tests?|testing|testdata|e2e|hack|vendor|examples?|third_party)\//.test(file),
  context: (texts) => texts.join('\n'),
  complete: (text) =>
    text.replace(/^package \w+/m, (clause) => {
      const used = Object.entries(packages).filter(([name]) => text.includes(`${name}.`));
      return clause + used.map(([name, imported]) => `; import ${name} "${imported}"`).join('');
    }),
};
