import assert from 'node:assert/strict';
import {
  added,
  cached,
  cleanupStack,
  creating,
  debug,
  diagnose,
  exhausted,
  exists,
  failing,
  frame,
  id,
  klog,
  logged,
  lookup,
  modified,
  noSource,
  started,
  tooLarge,
} from '../../logs/samples';

const error = (message: string, clock?: string) => logged('ERROR', message, clock);
const times = (count: number, line: (clock: string) => string) =>
  Array.from({ length: count }, (_, minute) => line(`10:0${minute}:00`));
const list = (asked: number) =>
  `k8s.io/client-go@v0.18.4/tools/cache/reflector.go:125: Failed to list *v1.Crate: ${tooLarge(asked)}`;
const expired = 'too old resource version: 90 (400)';
const tree = (module: string, version: string) => `[INFO] |  +- io.fabric8:${module}:jar:${version}:compile`;
const goConflict = (clock: string) =>
  `2026-03-02T${clock}Z\tERROR\tReconciler error\t{"error": "configmaps \\"stock\\" already exists"}`;
const forbidden = (verb: string) =>
  `secrets is forbidden: User "system:serviceaccount:shop:operator" cannot ${verb} resource "secrets" in API group "" at the cluster scope`;
const collapsed = [
  lookup('east/shop', 'east/a', 'east/b'),
  cached('east/a'),
  cached('east/b'),
  creating('b', 'east/shop'),
];

const silent: Record<string, string[]> = {
  'a first reconcile that creates': [lookup('shop'), creating('a', 'shop'), added('east/a')],
  'a stale update': [
    error(failing('east/shop')),
    modified('a'),
    frame('dependent.kubernetes.KubernetesDependentResource.update'),
  ],
  'a stale update of an object that was created earlier': [
    creating('a', 'east/shop'),
    debug(`Updating 'a' Crate for primary ${id('east/shop')}`),
    error(modified('a')),
  ],
  'a stale update of another kind with the name of a created object': [
    creating('a', 'east/shop', 'Service'),
    error(modified('a')),
  ],
  'a stale replace': [creating('a', 'east/shop'), error(modified('a', 'PUT'))],
  'replicas that race for the lease': [
    error(exists('lock').replaceAll('crates.shop.example', 'leases.coordination.k8s.io')),
  ],
  'a Go cache that lags behind a create': times(2, goConflict),
  'one expired watch': [error(expired)],
  'many informers that expire together': times(8, () => error(expired)),
  'client-go relisting an idle kind': times(8, (clock) =>
    klog(`watch of *v1.Crate ended with: ${expired}`, clock, 'W'),
  ),
  'one list ahead of the server, logged twice': [klog(list(900), '10:00:00', 'W'), klog(list(900))],
  'lists ahead at different versions': [klog(list(900)), klog(list(950))],
  'two replicas that are each ahead once': [
    `[pod/a/manager] ${klog(list(900))}`,
    `[pod/b/manager] ${klog(list(900))}`,
  ],
  'an informer that will retry': [logged('WARN', 'listSyncAndWatch failed for v1/secrets, will retry')],
  'an informer that stops at shutdown': [
    error('listSyncAndWatch failed for v1/secrets, will stop'),
    'java.lang.InterruptedException',
  ],
  'a refused write': [error(forbidden('create'))],
  'a cleanup that fails once': [error(failing('east/shop')), 'java.io.IOException: busy', ...cleanupStack],
  'one fabric8 version': [
    tree('kubernetes-client', '7.1.0'),
    tree('kubernetes-model-core', '7.1.0'),
    tree('zjsonpatch', '0.3.0'),
  ],
  'a version that Maven omitted': [
    tree('kubernetes-client', '7.1.0'),
    `${tree('kubernetes-model-core', '7.0.0')} - omitted for conflict`,
  ],
  'a version that Gradle lifted': [
    '+--- io.fabric8:kubernetes-client:7.1.0',
    '|    \\--- io.fabric8:kubernetes-model-core:7.0.0 -> 7.1.0 (*)',
  ],
  'the trees from before and after an upgrade': ['7.0.0', '7.1.0'].flatMap((version) => [
    tree('kubernetes-client', version),
    tree('kubernetes-model-core', version),
  ]),
  'prose about faults': [
    'We saw Exhausted retries and a 409, too old resource version, and it already exists.',
  ],
};

const faulty: [name: string, lines: string[], rules: string[], message: RegExp][] = [
  [
    'a 410 that is not decoded',
    [
      error(
        `Received an error which is not a status but {"object":{"message":"The resourceVersion for the provided watch is too old.","code":410}} - will retry`,
      ),
    ],
    ['watch-stuck-expired'],
    /merge service files/,
  ],
  [
    'a watch that repeats one expired version',
    times(5, (clock) => error(expired, clock)),
    ['watch-stuck-expired'],
    /resourceVersion 90,.* Logged 5 times in 4 min, from 2026-03-02 10:00:00,120 to 2026-03-02 10:04:00,120/,
  ],
  [
    'lists that stay ahead',
    times(2, (clock) => klog(list(900), clock)),
    ['watch-stuck-ahead'],
    /Crate informer .* 900, .* at 400.*v0\.18\.4 does not recover/,
  ],
  [
    'a fabric8 watch that stays ahead',
    times(5, (clock) =>
      error(`Error received: Status(code=504, message=${tooLarge(900)}), will retry`, clock),
    ),
    ['watch-stuck-ahead'],
    /fabric8 does not/,
  ],
  [
    'a refused POST',
    [error(failing('east/shop')), exists('a')],
    ['create-conflict'],
    /crates\.shop\.example east\/a,/,
  ],
  [
    'a refused apply whose stack follows some prose',
    [
      `Caused by: ${modified('a')}`,
      '',
      'Here is the rest:',
      '',
      frame('dependent.kubernetes.KubernetesDependentResource.create'),
    ],
    ['create-conflict'],
    /east\/a/,
  ],
  ['Go creates that keep failing', times(4, goConflict), ['create-conflict'], /configmaps stock/],
  [
    'a create of a cached object',
    [...collapsed, error(modified('b'))],
    ['create-conflict', 'equals-ignores-identity'],
    /2 ids for east\/shop, and east\/b/,
  ],
  [
    'the same, where the full lookup may be for another kind',
    [lookup('east/shop'), ...collapsed, error(modified('b'))],
    ['create-conflict'],
    /Crate east\/b/,
  ],
  [
    'an empty index under a cluster-scoped primary',
    [started('4.9.7'), added('east/a'), lookup('shop'), creating('a', 'shop'), error(exists('a'))],
    ['create-conflict', 'mapper-scope-mismatch'],
    /"shop in namespace east"/,
  ],
  [
    'the same, where no informer ever got the object',
    [started('4.9.7'), lookup('shop'), creating('a', 'shop'), error(exists('a'))],
    ['create-conflict'],
    /a selector/,
  ],
  [
    'no event source in a cleanup',
    [error(failing('east/shop')), ` - shop.CrateDependent -> ${noSource}`, ...cleanupStack],
    ['activation-breaks-cleanup'],
    /east\/shop failed because CrateDependent has no event source for Crate/,
  ],
  [
    'the same on a fixed release',
    [started('4.7.1'), error(noSource), ...cleanupStack],
    ['missing-event-source'],
    /for Crate/,
  ],
  [
    'a wrong source name',
    [error('There is no event source found for class: shop.Crate, name:crats')],
    ['missing-event-source'],
    /named "crats"/,
  ],
  [
    'no event source in JOSDK 5',
    ['Caused by: io.javaoperatorsdk.operator.processing.event.NoEventSourceForClassException'],
    ['missing-event-source'],
    /a type that it looks up/,
  ],
  [
    'a cleanup that runs out of retries',
    [error(failing('east/shop')), 'java.io.IOException: busy', ...cleanupStack, exhausted('east/shop')],
    ['deletion-stuck', 'reconcile-failing', 'retries-exhausted'],
    /Cleanup of east\/shop/,
  ],
  [
    'a forbidden informer',
    [
      error('listSyncAndWatch failed for v1/secrets, will stop'),
      `io.fabric8.KubernetesClientException: ${forbidden('list')}`,
    ],
    ['informer-stopped', 'missing-watch-permission'],
    /ClusterRole: \{apiGroups: \[""\], resources: \["secrets"\]/,
  ],
  [
    'a forbidden list in quoted klog',
    [klog(`"Failed to watch" err=${JSON.stringify(forbidden('list'))}`)],
    ['missing-watch-permission'],
    /shop:operator may not list/,
  ],
  [
    'an object that does not fit its class',
    [
      error('Fatal error in informer: shop.example/v1/crates. Stopping the operator'),
      'Caused by: com.fasterxml.InvalidFormatException: Cannot deserialize value of type `int`',
    ],
    ['informer-stopped'],
    /crates stopped .*InvalidFormatException: Cannot deserialize.*does not fit/,
  ],
  [
    'a Maven tree',
    [
      tree('kubernetes-client', '7.1.0'),
      tree('kubernetes-model-core', '7.0.0'),
      tree('kubernetes-model-apps', '7.0.0'),
    ],
    ['mixed-client-versions'],
    /7\.1\.0, but kubernetes-model-core is at 7\.0\.0/,
  ],
  [
    'jars in a stack',
    [
      error('Failed'),
      'java.lang.NoSuchMethodError: x',
      `${frame('A.b')} ~[kubernetes-client-7.1.0.jar:na]`,
      `${frame('A.c')} ~[kubernetes-client-api-7.0.0.jar:na]`,
    ],
    ['mixed-client-versions'],
    /kubernetes-client-api is at 7\.0\.0/,
  ],
  ...(
    [
      [
        'ambiguous-secondary',
        'There are multiple EventSources registered for type shop.Crate, you need to provide a name. Known names: a,b',
        /hold Crate \(a,b\)/,
      ],
      [
        'ambiguous-secondary',
        'IllegalStateException: More than 1 secondary resource related to primary',
        /found several/,
      ],
      ['unknown-index', "java.lang.IllegalArgumentException: index by-team doesn't exist!", /"by-team"/],
      ['unknown-index', 'Index with name field:spec.team does not exist', /field spec\.team,/],
      [
        'illegal-owner-reference',
        "cross-namespace owner references are disallowed, owner's namespace a",
        /another namespace/,
      ],
      [
        'invalid-selector',
        "Message: unable to parse requirement: found '', expected: ',' or ')'. Received status: x",
        /\(found '', expected: ',' or '\)'\)/,
      ],
      ['unsupported-field-selector', 'field label not supported: spec.team.', /by spec\.team,/],
      [
        'namespace-not-watched',
        'unable to get: west/a because of unknown namespace for the cache',
        /namespace west,/,
      ],
      ['cache-read-before-start', 'the cache is not started, can not read objects', /GetAPIReader/],
      ['duplicate-name', 'indexer conflict: map[field:spec.team:{}]', /index spec\.team is/],
      ['workflow-cycle', 'OperatorException: Cycle(s) between dependent resources.', /circle/],
      [
        'namespace-config-conflict',
        'Must specify namespaces. To watch all namespaces, use only',
        /WATCH_ALL/,
      ],
      [
        'missing-secondary-to-primary-mapper',
        'Provide a SecondaryToPrimaryMapper to associate this resource with the primary resource. DependentResource: shop.Stock',
        /^Stock neither/,
      ],
      ['workflow-invocation-mismatch', 'Workflow explicit invocation is not set.', /explicitInvocation/],
      [
        'callback-type-mismatch',
        'panic: interface conversion: client.Object is *v1.Secret, not *v1.Crate',
        /expects \*v1\.Crate/,
      ],
    ] as const
  ).map(([rule, line, message]): (typeof faulty)[number] => [line, [error(line)], [rule], message]),
];

describe('log rules', () => {
  // No rule knows a cause for these, but a failed run is never passed over.
  const summedUp = {
    'a stale update': 'hint reconcile-failing',
    'a Go cache that lags behind a create': 'hint reconcile-failing',
    'a refused write': 'error missing-permission',
    'a cleanup that fails once': 'warning reconcile-failing',
  };
  for (const [name, lines] of Object.entries(silent))
    it(`${summedUp[name] ? `give only ${summedUp[name]}` : 'stay silent'} on ${name}`, async () => {
      const { findings } = await diagnose(lines.join('\n'));
      assert.equal(findings.map(({ severity, rule }) => `${severity} ${rule}`).join(), summedUp[name] ?? '');
    });

  for (const [name, lines, rules, message] of faulty) {
    it(`find ${rules.join(' and ')} in ${name}`, async () => {
      const { findings } = await diagnose(lines.join('\n'));
      assert.deepEqual(findings.map(({ rule }) => rule).sort(), rules);
      assert.match(findings.map((finding) => finding.message).join('\n'), message);
    });
  }

  it('count a record once, however often its causes restate the error', async () => {
    const record = (clock: string) => [
      error(failing('east/shop'), clock),
      exists('a'),
      `Caused by: ${exists('a')}`,
    ];
    const [finding, ...rest] = (await diagnose([...record('10:05:00'), ...record('10:00:00')].join('\n')))
      .findings;
    assert.deepEqual(rest, []);
    assert.deepEqual(
      [finding.count, finding.firstTime, finding.lastTime],
      [2, '2026-03-02 10:00:00,120', '2026-03-02 10:05:00,120'],
    );
    assert.deepEqual(
      [finding.location.range.start.line, finding.related[0].location.range.start.line],
      [1, 4],
    );
  });

  it('link a symptom to its cause, and a cause to its steps', async () => {
    const [symptom, cause] = (await diagnose([...collapsed, error(modified('b'))].join('\n'))).findings;
    assert.equal(symptom.causedBy, 'equals-ignores-identity');
    assert.deepEqual(
      cause.related.map(({ location }) => location.range.start.line),
      [0, 3],
    );
  });

  it("point at the operator's own frame, in Java and in Go", async () => {
    const codeIn = async (...lines: string[]) => (await diagnose(lines.join('\n'))).findings[0].subject.code;
    assert.deepEqual(
      await codeIn(
        noSource,
        '\tat java.base/java.util.Optional.map(Optional.java:260)',
        frame('A.b'),
        '\tat app//shop.Shop$1.reconcile(Shop.java:41)',
      ),
      { className: 'shop.Shop$1', function: 'reconcile', file: 'Shop.java', line: 41 },
    );
    assert.deepEqual(
      await codeIn(
        klog('Index with name field:a does not exist'),
        'x.F',
        '\t/go/pkg/mod/x@v1/f.go:3',
        'main.G',
        '\t/workspace/internal/shop.go:77 +0x1d',
      ),
      { file: '/workspace/internal/shop.go', line: 77 },
    );
  });
});
