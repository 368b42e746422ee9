import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { checkPaths } from '../../../src/check/paths';
import {
  build,
  configuration,
  descriptor,
  OPERATOR,
  OWN_DESCRIPTOR,
  plugin,
  project,
  transformer,
  unmergedJars,
} from '../../bed/fat-jars';
import {
  applyEdits,
  dependencies,
  findingsIn,
  FRAMEWORK,
  parent,
  pom,
  textAt,
  writeTree,
} from '../../bed/projects';

const MERGING = configuration(transformer('ServicesResourceTransformer'));
const family = (inParent, inChild) => ({
  'pom.xml': pom(`<packaging>pom</packaging>${inParent}`, 'root'),
  'app/pom.xml': pom(parent('com.example:root:1.0.0') + OPERATOR + inChild),
});
const management = (plugins) =>
  `<build><pluginManagement><plugins>${plugins}</plugins></pluginManagement></build>`;
const SHADOW = `id 'com.gradleup.shadow' version '8.3.5'`;
const gradle = (plugins, rest = '') => ({
  'build.gradle': `plugins {\n  ${plugins}\n}\ndependencies { implementation '${FRAMEWORK}:5.5.0' }\n${rest}`,
});

describe('unmerged-service-files', () => {
  for (const [name, tree] of Object.entries({
    'the transformer': project(plugin('shade', MERGING)),
    'merging in a parent': family(management(plugin('shade', '', MERGING)), build(plugin('shade'))),
    'a plugin that is only managed': family(management(plugin('shade')), ''),
    'a parent that cannot be read': {
      'pom.xml': pom(parent('org.other:parent:1') + OPERATOR + build(plugin('shade'))),
    },
    'Spring Boot packaging': project(
      `${plugin('shade')}<plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin>`,
    ),
    'a jar without the client': {
      'pom.xml': pom(dependencies(`${FRAMEWORK}:5.5.0:test`) + build(plugin('shade'))),
    },
    'shading one other library': project(
      plugin(
        'shade',
        configuration(
          '<artifactSet><includes><include>com.google.guava:*</include></includes></artifactSet>',
        ),
      ),
    ),
    'a descriptor that merges': project(OWN_DESCRIPTOR, {
      'src/all.xml': descriptor('<handlerName>metaInf-services</handlerName>'),
    }),
    'an assembly that does not unpack': project(OWN_DESCRIPTOR, {
      'src/all.xml': descriptor().replace('>true<', '>false<'),
    }),
    mergeServiceFiles: gradle(SHADOW, 'shadowJar { mergeServiceFiles() }'),
    'merging in a shared script': {
      ...gradle(SHADOW),
      'gradle/jar.gradle': 'shadowJar { mergeServiceFiles() }',
    },
    'Shadow that is not applied': gradle(`${SHADOW} apply false`),
    Jib: gradle(`${SHADOW}\n  id 'com.google.cloud.tools.jib'`),
  })) {
    it(`allows ${name}`, async () => assert.deepEqual(await findingsIn(writeTree(tree)), []));
  }

  for (const [name, tree] of Object.entries({
    ...unmergedJars,
    'a transformer that is commented out': project(
      plugin('shade', configuration(`<!-- ${transformer('ServicesResourceTransformer')} -->`)),
    ),
    'empty transformers': project(plugin('shade', configuration('<transformers/>'))),
    "a parent's plugin": family(build(plugin('shade')), ''),
    Shadow: gradle(`id 'java'; ${SHADOW}`, 'shadowJar {\n  // mergeServiceFiles()\n}'),
    'Shadow from a catalogue': {
      'build.gradle.kts': `plugins { alias(libs.plugins.fat) }\ndependencies { implementation("${FRAMEWORK}:5.5.0") }\n`,
      'gradle/libs.versions.toml':
        '[plugins]\nfat = { id = "com.github.johnrengelman.shadow", version = "8.1.1" }',
    },
  })) {
    it(`reports and mends ${name}`, async () => {
      const root = writeTree(tree);
      const findings = await findingsIn(root);
      assert.deepEqual(
        findings.map(({ rule }) => rule),
        ['unmerged-service-files'],
      );
      assert.match(
        textAt(findings[0].location),
        /^(maven-\w+-plugin|jar-with-dependencies|com.gradleup.shadow|libs.plugins.fat)$/,
      );
      applyEdits(findings[0].fixes[0].edits);
      const after = await checkPaths([root]);
      assert.deepEqual([after.findings, after.skipped], [[], []]);
    });
  }

  it('reports a jar task that unpacks the class path', async () => {
    const tree = gradle(
      `id 'java'`,
      'jar { from { configurations.runtimeClasspath.collect { zipTree(it) } } }',
    );
    assert.deepEqual(
      (await findingsIn(writeTree(tree))).map(({ location }) => textAt(location)),
      ['zipTree'],
    );
  });

  it("writes its fix in the file's own indentation and line endings", async () => {
    const text = project(plugin('shade'))['pom.xml'].replace('<build>', '<!-- é😀 --><build>');
    const root = writeTree({ 'pom.xml': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
    applyEdits((await findingsIn(root))[0].fixes[0].edits);
    const expected = [
      '        </executions>',
      '        <configuration>',
      '          <transformers>',
      '            <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>',
      '          </transformers>',
      '        </configuration>',
      '      </plugin>',
    ];
    assert.ok(readFileSync(path.join(root, 'pom.xml'), 'utf8').includes(expected.join('\r\n')));
  });
});
