import assert from 'node:assert/strict';
import { Analysis } from '../../../../src/check/analysis';
import type { KindUse, Wiring } from '../../../../src/model/wiring';
import { goFile, type GoParts, goProject } from '../../../bed/go-projects';
import { writeTree } from '../../../bed/projects';
import { child, CONTROL, CREATE, index, ruleCases } from './support';

async function wiringOf(parts: GoParts): Promise<Wiring> {
  const analysis = new Analysis([writeTree(goProject(parts))]);
  const wiring = await analysis.wiring();
  analysis.dispose();
  return wiring;
}

function spell(use: KindUse): string {
  const what = 'verb' in use ? use.verb : use.action === 'own' ? `${use.owner?.kind} owns` : use.action;
  const subresource = 'subresource' in use && use.subresource ? `/${use.subresource}` : '';
  const marks = (['conditional', 'foreign'] as const).filter((mark) => use[mark]);
  const field = use.action === 'read' ? use.namedInSpec?.field : undefined;
  return [what, use.type.kind + subresource, ...marks, field].filter(Boolean).join(' ');
}

const getSecret = (name = 'widget.Spec.Secret'): string =>
  `check(r.Get(ctx, client.ObjectKey{Namespace: widget.Namespace, Name: ${name}}, &corev1.Secret{}))\n`;

describe('the uses of kinds in Go', () => {
  const pod = 'library.Clientset().CoreV1().Pods("a")';
  const cases: Record<string, [reconcile: string, uses: string[]]> = {
    subresources: [
      `check(r.Status().Update(ctx, &widget))\ncheck(r.SubResource("eviction").Create(ctx, &corev1.Pod{}, nil))`,
      ['update Widget/status', 'create Pod/eviction'],
    ],
    CreateOrPatch: [
      `${child()}controllerutil.CreateOrPatch(ctx, r.Client, child, func() error { ${CONTROL}\nreturn nil })`,
      ['Widget owns ConfigMap', 'get ConfigMap', 'create ConfigMap', 'patch ConfigMap'],
    ],
    'a typed clientset': [
      `${pod}.Delete(ctx, "b", metav1.DeleteOptions{})\n${pod}.UpdateStatus(ctx, nil, metav1.UpdateOptions{})`,
      ['delete Pod', 'update Pod/status'],
    ],
    'an apply configuration': [
      `check(r.Apply(ctx, corev1ac.Service("a", "b").WithOwnerReferences(metav1ac.OwnerReference().WithUID(widget.UID))))`,
      ['Widget owns Service', 'apply Service'],
    ],
    'a reference that is written by hand': [
      `${child('OwnerReferences: []metav1.OwnerReference{{UID: widget.GetUID()}}')}${CREATE}`,
      ['Widget owns ConfigMap', 'create ConfigMap'],
    ],
    'a name from the spec': [
      `name := widget.DeepCopy().Spec.Secret\n${getSecret('name')}`,
      ['get Secret spec.secret'],
    ],
    "a library's helper": ['library.GetSecret(ctx, nil, widget.Spec.Secret)', ['get Secret spec.secret']],
    'a test of an object': [`if widget.Spec.Color != "" { ${getSecret('"a"')} }`, ['get Secret']],
    'a setting': [`if on := os.Getenv("A"); on != "" { ${getSecret('"a"')} }`, ['get Secret conditional']],
    "another cluster's client": [
      `other, _ := cluster.New(library.Config())\ncheck(other.GetClient().Delete(ctx, &corev1.Pod{}))`,
      ['delete Pod foreign'],
    ],
  };
  for (const [title, [reconcile, expected]] of Object.entries(cases))
    it(`lists ${title}`, async () => {
      const { controllers } = await wiringOf({ reconcile });
      assert.deepEqual(controllers[0]!.kinds!.uses.map(spell), ['watch Widget', 'get Widget', ...expected]);
    });

  it('lists leader election and events outside a controller', async () => {
    const { operatorUses } = await wiringOf({
      options: 'LeaderElection: true',
      main: 'mgr.GetEventRecorderFor("a").Event(nil, "b", "c", "d")',
    });
    assert.deepEqual(operatorUses[0]!.uses.map(spell), [
      'get Lease',
      'create Lease',
      'update Lease',
      'create Event',
      'patch Event',
    ]);
  });

  it('knows when it has not seen every request', async () => {
    const isComplete = async (reconcile: string) =>
      (await wiringOf({ reconcile })).controllers[0]!.kinds!.requestsComplete;
    assert.deepEqual(
      [await isComplete(getSecret()), await isComplete('library.Sync(r.Client)')],
      [true, false],
    );
  });
});

const owned = child() + CONTROL + CREATE;
const deployment = owned.replace('corev1.ConfigMap', 'appsv1.Deployment');
const POLL = '\nreturn ctrl.Result{RequeueAfter: time.Minute}, nil';
const WAIT = `\nif widget.Spec.Color == "" { ${POLL} }`;

ruleCases(
  'created-kind-not-watched',
  {
    'a kind that is watched': { reconcile: owned, watches: '.Owns(&corev1.ConfigMap{})' },
    'a watch of unknown kind': { reconcile: owned, watches: '.Owns(library.Object())' },
    'an object without an owner': { reconcile: child() + CREATE },
    'an object that is never sent': { reconcile: child() + CONTROL },
    'timed runs': { reconcile: owned + POLL },
    'a short period for all caches': {
      reconcile: owned,
      options: 'Cache: cache.Options{SyncPeriod: ptr.To(time.Minute)}',
    },
  },
  {
    'a built-in kind beside a watch of an unstructured one': {
      reconcile: owned,
      watches: '.Owns(&unstructured.Unstructured{})',
      at: 'SetControllerReference',
      severity: 'hint',
      message: /ConfigMap/,
      fixed: 'Owns(&corev1.ConfigMap{})',
    },
    'a workload': {
      reconcile: deployment + WAIT,
      at: 'SetControllerReference',
      severity: 'warning',
      message: /owner of this Deployment, but does not watch that kind/,
      fixed: 'For(&v1.Widget{}).\n\t\tOwns(&appsv1.Deployment{}).\n',
    },
    'a kind whose package the builder has yet to import': {
      reconcile: 'check(r.Create(ctx, build(&widget)))',
      files: {
        'build.go': goFile(
          'main',
          `func build(w *v1.Widget) *corev1.Service {
            return &corev1.Service{ObjectMeta: metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(w, kind)}}}
          }`,
        ),
      },
      at: 'NewControllerRef',
      severity: 'hint',
      message: /Service is deleted or edited/,
      fixed: '\tcorev1 "k8s.io/api/core/v1"\n',
    },
  },
);

const byIndexOf = (field: string): GoParts => ({
  main: index('v1.Widget', '"a"', `return []string{o.(*v1.Widget).Spec.${field}}`),
  watches: `.Watches(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) []ctrl.Request {
    check(r.List(ctx, &v1.WidgetList{}, client.MatchingFields{"a": o.GetName()}))
    return nil
  }))`,
  reconcile: getSecret(),
});
const missed = { at: 'Get', severity: 'hint' } as const;

ruleCases(
  'read-kind-not-watched',
  {
    'a name that is not from the spec': { reconcile: getSecret('widget.Name') },
    'timed runs': { reconcile: getSecret() + POLL },
    'an index of the field': byIndexOf('Secret'),
    'a handler that cannot be seen': {
      reconcile: getSecret(),
      watches: '.Watches(&corev1.Secret{}, library.Handler())',
    },
    'an object that the controller makes': {
      reconcile: `${getSecret()}check(r.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: widget.Spec.Secret}}))`,
    },
  },
  {
    'a requeue that only waits': {
      ...missed,
      reconcile: getSecret() + WAIT,
      message: /spec\.secret, but does not watch/,
    },
    'a watch by owner': {
      ...missed,
      reconcile: getSecret(),
      watches: '.Owns(&corev1.Secret{})',
      message: /own objects/,
    },
    'an index of another field': { ...missed, ...byIndexOf('Color'), message: /only by spec\.color/ },
  },
);

ruleCases(
  'oversized-cache',
  {
    'a kind that is watched': { reconcile: getSecret(), watches: '.Owns(&corev1.Secret{})' },
    'a read past the cache': { reconcile: getSecret().replace('r.Get', 'r.Reader.Get') },
    'a selector': {
      reconcile: getSecret(),
      options: 'Cache: cache.Options{DefaultLabelSelector: library.Selector()}',
    },
  },
  {
    'one cached Get': {
      ...missed,
      reconcile: getSecret(),
      message: /every Secret in the cluster, although no/,
    },
    'a whole object beside a watch of metadata': {
      ...missed,
      reconcile: getSecret(),
      watches: '.Owns(&corev1.Secret{}, builder.OnlyMetadata)',
      message: /only their metadata/,
    },
  },
);
