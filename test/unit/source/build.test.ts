import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as path from 'node:path';
import { checkBuild } from '../../../src/rules/engine/build';
import { Workspace } from '../../../src/source/workspace';
import { dependencies, FRAMEWORK, managed, parent, pom, writeTree } from '../../bed/projects';

const BOM = 'io.javaoperatorsdk:operator-framework-bom';
const QUARKUS = 'io.quarkiverse.operatorsdk:quarkus-operator-sdk';
const child = (body, name = 'app') => pom(parent('com.example:root:1.0.0') + body, name);
const property = (value) => `<properties><sdk.version>${value}</sdk.version></properties>`;
const maven = (body) => ({ 'app/pom.xml': pom(body) });
const groovy = (text, more = {}) => ({ 'settings.gradle': '', 'app/build.gradle': text, ...more });
const kotlin = (text, more = {}) => ({ 'settings.gradle.kts': '', 'app/build.gradle.kts': text, ...more });
const catalog = {
  'gradle/libs.versions.toml': `[versions]\njava-sdk = "5.1.2"\n[libraries]
josdk-core = { module = "${FRAMEWORK}-core", version.ref = "java-sdk" }
josdk_bom = "${BOM}:4.9.7"
josdk = { group = "io.javaoperatorsdk", name = "operator-framework" }
[bundles]\nall = ["josdk-core"]\n`,
};

const multiplying = Array.from(
  { length: 9 },
  (_, level) => `<p${level}>${`\${p${level + 1}}`.repeat(50)}</p${level}>`,
);

const cases = [
  [
    'properties that multiply',
    undefined,
    maven(`<properties>${multiplying.join('')}<p9>1</p9></properties>${dependencies(`${FRAMEWORK}:\${p0}`)}`),
  ],
  ['an unclosed string of variables', undefined, groovy(`api "${FRAMEWORK}:${'${v}'.repeat(60)}`)],
  ['a literal', '4.9.7', maven(dependencies(`${FRAMEWORK}:4.9.7`))],
  ['a snapshot', '5.5.1', maven(dependencies(`${FRAMEWORK}:5.5.1-SNAPSHOT`))],
  ['a range', undefined, maven(dependencies(`${FRAMEWORK}:[4.0.0,6)`))],
  ['a commented-out dependency', undefined, maven(`<!-- ${dependencies(`${FRAMEWORK}:4.9.7`)} -->`)],
  ['a property', '4.8.2', maven(property('\n 4.8.2 ') + dependencies(`${FRAMEWORK}:\${sdk.version}`))],
  [
    'a property that refers to itself',
    undefined,
    maven(property('${sdk.version}') + dependencies(`${FRAMEWORK}:\${sdk.version}`)),
  ],
  [
    'the core, over the framework',
    '4.6.1',
    maven(managed(`${FRAMEWORK}-core:4.6.1`) + dependencies(`${FRAMEWORK}:4.9.7`)),
  ],
  ['the BOM', '5.2.5', maven(managed(`${BOM}:5.2.5:import`) + dependencies(FRAMEWORK))],
  [
    "JOSDK's parent",
    '4.9.7',
    maven(parent('io.javaoperatorsdk:sample-operators:4.9.7') + dependencies(FRAMEWORK)),
  ],
  [
    "a parent, with the child's property",
    '5.0.4',
    {
      'pom.xml': pom(property('4.9.7') + managed(`${FRAMEWORK}:\${sdk.version}`), 'root'),
      'app/pom.xml': child(property('5.0.4') + dependencies(FRAMEWORK)),
    },
  ],
  [
    'a parent and a BOM in other folders',
    '4.7.1',
    {
      'parent/pom.xml': pom(managed('com.example:bom:${project.version}:import'), 'root'),
      'bom/pom.xml': pom(property('4.7.1') + managed(`${BOM}:\${sdk.version}:import`), 'bom'),
      'app/pom.xml': child(dependencies(FRAMEWORK)),
    },
  ],
  [
    'a module that it uses',
    '4.8.4',
    {
      'base/pom.xml': pom(dependencies(`${FRAMEWORK}:4.8.4`), 'base'),
      ...maven(dependencies('com.example:base:1.0.0')),
    },
  ],
  [
    'parents in a circle',
    undefined,
    {
      'pom.xml': pom(parent('com.example:app:1.0.0') + managed('com.example:app:1.0.0:import'), 'root'),
      'app/pom.xml': child(dependencies('com.example:root')),
    },
  ],
  ['the Quarkus extension', '4.8.2', maven(dependencies(`${QUARKUS}:6.6.7`)), 'quarkus'],
  [
    "the extension's BOM",
    '5.1.5',
    maven(managed(`${QUARKUS}-bom:7.2.3:import`) + dependencies(QUARKUS)),
    'quarkus',
  ],
  [
    'the Quarkus platform',
    '5.0.4',
    maven(managed('io.quarkus.platform:quarkus-operator-sdk-bom:3.20.2.1:import') + dependencies(QUARKUS)),
    'quarkus',
  ],
  ['an extension newer than any known', undefined, maven(dependencies(`${QUARKUS}:99.0.0`)), 'quarkus'],
  ['the Spring starter', '4.9.5', maven(dependencies(`${FRAMEWORK}-spring-boot-starter:5.6.0`)), 'spring'],
  [
    'a Gradle literal',
    '4.9.7',
    groovy(
      `dependencies {\n  // implementation '${FRAMEWORK}:3.0.0'\n  implementation 'a:b:1',\n '${FRAMEWORK}:4.9.7'\n}`,
    ),
  ],
  [
    'map notation',
    '4.9.7',
    groovy(
      `def v = '4.9.7'\ndependencies { implementation group: 'io.javaoperatorsdk', name: 'operator-framework', version: v }`,
    ),
  ],
  [
    "the root's ext",
    '4.8.0',
    groovy(`dependencies { api "${FRAMEWORK}:\${rootProject.ext.sdk}" }`, {
      'build.gradle': `ext { sdk = '4.8.0' }`,
    }),
  ],
  [
    'a subprojects block',
    '4.8.0',
    groovy('', { 'build.gradle': `subprojects { dependencies { api '${FRAMEWORK}:4.8.0' } }` }),
  ],
  [
    "the root's own dependencies",
    undefined,
    groovy('', { 'build.gradle': `dependencies { api '${FRAMEWORK}:4.8.0' }` }),
  ],
  [
    'a variable with two values',
    undefined,
    groovy(`def v = '4.9.7'\nif (x) v = '5.0.0'\ndependencies { api "${FRAMEWORK}:$v" }`),
  ],
  ['a dynamic version', undefined, groovy(`dependencies { api '${FRAMEWORK}:5.+' }`)],
  [
    'gradle.properties',
    '5.3.0',
    kotlin(`dependencies { implementation("${FRAMEWORK}:\${property("sdk.version")}") }`, {
      'gradle.properties': 'sdk.version = 5.3.0\r\n',
    }),
  ],
  [
    'a Kotlin platform',
    '5.3.0',
    kotlin(
      `val v: String = "5.3.0"\ndependencies {\n implementation(\n platform("${BOM}:$v"))\n implementation("${FRAMEWORK}") }`,
    ),
  ],
  ['a catalogue', '5.1.2', kotlin('dependencies { implementation(libs.josdk.core) }', catalog)],
  ["a catalogue's bundle", '5.1.2', groovy('dependencies { implementation libs.bundles.all }', catalog)],
  [
    "a catalogue's BOM",
    '4.9.7',
    groovy('dependencies {\n api platform(libs.josdk.bom)\n api libs.josdk\n}', catalog),
  ],
  [
    "a catalogue's version",
    '5.1.2',
    kotlin(`dependencies { api("${FRAMEWORK}:\${libs.versions.java.sdk.get()}") }`, catalog),
  ],
  [
    'a project that it uses',
    '4.9.7',
    groovy(`dependencies { api project(':lib:base') }`, {
      'lib/base/build.gradle': `dependencies { api '${FRAMEWORK}:4.9.7' }`,
    }),
  ],
  [
    'a convention plugin',
    '4.9.7',
    kotlin('plugins { id("my.operator") }', {
      'buildSrc/src/main/kotlin/my.operator.gradle.kts': `dependencies { api("${FRAMEWORK}:4.9.7") }`,
    }),
  ],
  [
    'Quarkus in Gradle',
    '4.9.7',
    groovy(
      `dependencies {\n implementation enforcedPlatform("\${group}:quarkus-operator-sdk-bom:\${platformVersion}")\n implementation '${QUARKUS}'\n}`,
      {
        'gradle.properties': 'group=io.quarkus.platform\nplatformVersion=3.17.5',
      },
    ),
    'quarkus',
  ],
];

describe('reading builds', () => {
  for (const [name, version, tree, host] of cases) {
    it(`takes ${version ?? 'no version'} from ${name}`, () => {
      const root = writeTree(tree);
      const build = new Workspace([root]).buildOf(path.join(root, 'app/src/main/java/A.java'));
      assert.equal(path.dirname(build.file), path.join(root, 'app'));
      assert.deepEqual([build.josdkVersion, build.host], [version, host]);
    });
  }

  it('follows unsaved edits, and names a POM that is not well-formed until it is', () => {
    const root = writeTree(maven(dependencies(`${FRAMEWORK}:4.9.7`)));
    const file = path.join(root, 'app', 'pom.xml');
    const workspace = new Workspace([root]);
    assert.equal(workspace.buildOf(file).versions[FRAMEWORK], '4.9.7');
    for (const broken of [pom('<dependencies>'), pom('<a>'.repeat(500) + '</a>'.repeat(500))]) {
      workspace.setOverlay(file, broken);
      assert.equal(workspace.buildOf(file), undefined);
      assert.match(workspace.skipped.get(file), /cannot be read as XML/);
    }
    workspace.setOverlay(file, pom(dependencies(`${FRAMEWORK}:5.5.0`)));
    assert.deepEqual([workspace.buildOf(file).josdkVersion, workspace.skipped.size], ['5.5.0', 0]);
  });

  it('survives any slip in a build file', () => {
    const projects = cases.map(([, , tree]) => ({ root: writeTree(tree), files: Object.entries(tree) }));
    const typed = fc.constantFrom('', '"', "'", '{', '}', '${', '<', '/*', '0', '.', '\n');
    const slip = fc.property(
      fc.constantFrom(...projects),
      fc.nat(),
      fc.nat(),
      fc.nat(8),
      typed,
      ({ root, files }, pick, place, cut, added) => {
        const [name, text] = files[pick % files.length];
        const at = place % (text.length + 1);
        const workspace = new Workspace([root]);
        workspace.setOverlay(path.join(root, name), text.slice(0, at) + added + text.slice(at + cut));
        for (const build of workspace.builds.all()) {
          assert.match(build.josdkVersion ?? '0.0.0', /^\d+\.\d+\.\d+$/);
          assert.deepEqual(checkBuild(build), []);
        }
      },
    );
    fc.assert(slip, { seed: 1, numRuns: 600 });
  });
});
