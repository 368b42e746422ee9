import assert from 'node:assert/strict';
import fc from 'fast-check';
import { dependent, ExampleProject, informer, reconciler, workflow } from '../../../bed/java-source';

const files = {
  'java/names/Labels.java': `package names;
    public class Labels implements Keys {
      public static final String WEB = APP + "=web";
      public static final String FILLED;
      public static String mutable = "a=b";
      static { FILLED = "tier=" + 1; }
      public static String pair(String key, String value) { return key + "=" + value; }
      public static String pair(String key, int value) { return key + ">" + value; }
      public static String all(String... terms) { return String.join(",", terms); }
      public enum Part { FRONT("front"); final String label; Part(String label) { this.label = label; } public String label() { return label; } }
    }`,
  'java/names/Keys.java':
    'package names; interface Keys { String APP = "app"; String LOOP = Keys.LOOP + "x"; }',
};

/** What the evaluator makes of the expression, after the statements. */
async function selectorOf(
  expression: string,
  prepare = '',
  imports = '',
  members = '',
): Promise<string | undefined> {
  const code =
    imports +
    reconciler({ prepare, members, sources: informer('Secret', `.withLabelSelector(${expression})`) });
  const { wiring } = await ExampleProject.open({ code, files });
  assert.equal(wiring.controllers[0].halfTyped, false);
  return wiring.controllers[0].sources[0].labelSelector?.text;
}

/** The labels of a desired object as `key=value`, with `?` for what is not sure. */
async function labelsOf(desired: string, members = '', more = {}): Promise<string | undefined> {
  const code =
    reconciler({ annotation: workflow('type = Html.class'), ...more }) + dependent({ desired, members });
  const { wiring } = await ExampleProject.open({
    code,
    files: {
      'resources/example/a.yaml': 'metadata: { labels: { a: "1" } }',
      'resources/b.yaml': 'metadata:\r\n  labels:\r\n    b: 2\r\n',
    },
  });
  const entries = wiring.controllers[0].sources[0].creates![0]?.labels?.entries;
  return entries?.map(({ key, value = '?', optional }) => `${key}${optional ? '?' : ''}=${value}`).join();
}

describe('The Java evaluator', () => {
  const strings: [
    expected: string | undefined,
    expression: string,
    prepare?: string,
    imports?: string,
    members?: string,
  ][] = [
    ['app=web', 'names.Labels.WEB'],
    ['app=web', 'WEB', '', 'import static names.Labels.WEB;'],
    ['app', 'APP', '', 'import static names.Labels.*;'],
    ['tier=1', 'Labels.FILLED', '', 'import names.*;'],
    ['a=b,c>2', 'Labels.all(Labels.pair("a", "b"), Labels.pair("c", 2))', '', 'import names.Labels;'],
    ['front', 'names.Labels.Part.FRONT.label()'],
    ['a=1,b=a%', '"%s=%d,b=%1$s%%".formatted("a", 1)'],
    ['a=b', 'String.format("%s=%s", "A".toLowerCase(), " b ".trim())'],
    ['a=b,c', '"""\n      a=b,\\\n      c"""'],
    ['é\t"', '"\\u00e9\\t\\""'],
    ['a=b', 'Map.of("a", "b").entrySet().stream().map(Object::toString).collect(Collectors.joining(","))'],
    [
      'a,b,',
      'text.toString()',
      'var text = new StringBuilder(); for (var key : List.of("a", "b")) text.append(key).append(",");',
    ],
    ['b', 'text', 'var text = "a"; if (text.equals("a")) text = "b";'],
    ['a', 'make.apply("a")', 'Function<String, String> make = key -> key;'],
    ['a=b', 'selector', '', '', 'private final String selector; ShopReconciler() { selector = "a=b"; }'],
    [undefined, 'text', 'var text = "a"; if (Boolean.getBoolean("x")) text = "b";'],
    [undefined, 'text', 'var text = "a"; while (Boolean.getBoolean("x")) text += "b";'],
    [
      undefined,
      'text',
      'var text = "a"; switch (System.getenv("x")) { case "y": text = "b"; break; default: }',
    ],
    [undefined, 'text', 'var text = "a"; try { Integer.parseInt("x"); } catch (Exception e) { text = "b"; }'],
    [undefined, '"a=" + System.getenv("B")'],
    [undefined, 'names.Labels.mutable'],
    [undefined, 'names.Labels.LOOP'],
    [undefined, 'selector', '', '', '@ConfigProperty String selector = "a";'],
    [
      undefined,
      'selector',
      '',
      '',
      'private String selector = "a"; void set(String value) { selector = value; }',
    ],
    [undefined, 'again()', '', '', 'String again() { return again() + again(); }'],
  ];
  for (const [expected, ...source] of strings) {
    it(`gives ${JSON.stringify(expected) ?? 'no value'} for ${JSON.stringify(source.join(' ').trim())}`, async () => {
      assert.equal(await selectorOf(...source), expected);
    });
  }

  const built = (calls: string) =>
    `return new ConfigMapBuilder().withNewMetadata()${calls}.endMetadata().build();`;
  const viaMap = (statements: string) =>
    `var labels = new HashMap<String, String>(); ${statements} ${built('.withLabels(labels)')}`;
  const labels: [expected: string | undefined, desired: string, members?: string][] = [
    ['a=1,b=?', viaMap('labels.put("a", "1"); labels.putAll(Map.of("b", primary.getKind()));')],
    ['a?=1', viaMap('if (primary.getSpec().exposed()) labels.put("a", "1");')],
    ['b=2', viaMap('labels.put("a", "1"); labels.put("b", "2"); labels.remove("a");')],
    ['a=1', viaMap('fill(labels);'), 'void fill(Map<String, String> map) { map.put("a", "1"); }'],
    [
      'a?=1',
      viaMap('fill(labels);'),
      'void fill(Map<String, String> map) { if (Boolean.getBoolean("x")) return; map.put("a", "1"); }',
    ],
    ['a=1', viaMap('Map.of("a", "1").forEach(labels::put);')],
    ['a?=1', viaMap('Library.later(() -> labels.put("a", "1"));')],
    ['a=1', built('.withLabels(Map.ofEntries(Map.entry("a", "1")))')],
    [
      'a=1,c=3',
      'return new ConfigMapBuilder(ReconcilerUtils.loadYaml(ConfigMap.class, Html.class, "a.yaml")).editMetadata().addToLabels("c", "3").endMetadata().build();',
    ],
    [
      'b=2',
      'try (var in = getClass().getResourceAsStream("/b.yaml")) { return Serialization.unmarshal(in, ConfigMap.class); }',
    ],
    [
      'b=2',
      'return context.getClient().configMaps().load(getClass().getClassLoader().getResourceAsStream("b.yaml")).item();',
    ],
    [undefined, 'return ReconcilerUtils.loadYaml(ConfigMap.class, Html.class, "absent.yaml");'],
    [undefined, viaMap('Library.fill(labels);')],
    [undefined, viaMap('primary.getMetadata().getLabels().forEach(labels::put);')],
    [undefined, viaMap('for (var key : primary.getMetadata().getLabels().keySet()) labels.put(key, "1");')],
    [undefined, viaMap('labels.computeIfAbsent("a", key -> "1");')],
    [undefined, built('.withLabels(new HashMap<>() {{ put("a", "1"); }})')],
    [undefined, built('.withLabels(SHARED)'), 'static final Map<String, String> SHARED = new HashMap<>();'],
    [undefined, built('.accept(Library.visitor())')],
    [
      undefined,
      'return new ConfigMapBuilder(Library.base()).editMetadata().addToLabels("a", "1").endMetadata().build();',
    ],
    [
      undefined,
      'var map = new ConfigMapBuilder().withNewMetadata().endMetadata().build(); Stream.of(map).forEach(Library::decorate); return map;',
    ],
    [
      undefined,
      'var map = new ConfigMapBuilder().withNewMetadata().endMetadata().build(); primary.decorate(map); return map;',
    ],
  ];
  for (const [expected, desired, members] of labels) {
    it(`finds the labels ${expected ?? 'unknown'} in ${desired} ${members ?? ''}`, async () => {
      assert.equal(await labelsOf(desired, members), expected);
    });
  }

  it('follows labels that the reconciler passes through the context', async () => {
    const store = 'context.managedWorkflowAndDependentResourceContext()';
    const members = `public void initContext(WebPage page, Context<WebPage> context) { ${store}.put("labels", Map.of("a", "1")); }`;
    assert.equal(
      await labelsOf(built(`.withLabels(${store}.getMandatory("labels", Map.class))`), '', { members }),
      'a=1',
    );
  });

  it('follows generic base classes in other files down to the primary and the secondary', async () => {
    const { wiring } = await ExampleProject.open({
      code: `${workflow('type = Html.class')} class Shop extends base.Middle<Tenant> {} class Html extends base.Part<Tenant, Secret> {}`,
      files: {
        'java/base/Top.java':
          'package base; import io.javaoperatorsdk.operator.api.reconciler.*; public abstract class Top<X, P> implements Reconciler<P> {}',
        'java/base/Middle.java': 'package base; public abstract class Middle<T> extends Top<String, T> {}',
        'java/base/Part.java':
          'package base; import io.javaoperatorsdk.operator.processing.dependent.kubernetes.*; public abstract class Part<P, R> extends CRUDKubernetesDependentResource<R, P> {}',
      },
    });
    const [{ primary, sources }] = wiring.controllers;
    assert.deepEqual([primary?.kind, primary?.scope, sources[0].kind], ['Tenant', 'cluster', 'Secret']);
  });

  it('maps each piece of a selector back to where it is written', async () => {
    const word = fc.stringMatching(/^[a-zé😀=, ]{1,6}$/u);
    await fc.assert(
      fc.asyncProperty(
        fc.array(word, { minLength: 1, maxLength: 5 }),
        fc.constantFrom('\n', '\r\n'),
        async (words, newline) => {
          const members = words
            .map((each, index) => `static final String W${index} = "${each}";`)
            .join(newline);
          const expression = `"<%s>".formatted(${words.map((_, index) => `W${index}`).join(' + ')})`;
          const project = await ExampleProject.open(
            reconciler({ members, sources: informer('Secret', `.withLabelSelector(${expression})`) }),
          );
          const [{ text, pieces }] = project.wiring.selectors;
          assert.equal(text, `<${words.join('')}>`);
          assert.equal(pieces.map(({ location }) => project.textAt(location)).join(''), text);
          for (const { offset, location } of pieces)
            assert.ok(text.startsWith(project.textAt(location), offset));
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });
});
