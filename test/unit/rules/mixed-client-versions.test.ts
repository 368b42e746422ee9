import assert from 'node:assert/strict';
import * as path from 'node:path';
import {
  applyEdits,
  dependencies,
  findingsIn,
  FRAMEWORK,
  managed,
  parent,
  pom,
  textAt,
  writeTree,
} from '../../bed/projects';

const SDK = `${FRAMEWORK}:4.8.2`;
const CLIENT = 'io.fabric8:kubernetes-client';
const JDK = 'io.fabric8:kubernetes-httpclient-jdk';
const STRIMZI = 'io.strimzi:api:0.40.0';
const maven = (body) => ({ 'pom.xml': pom(body) });
const gradle = (...lines) => ({
  'build.gradle': `dependencies {\n${lines.map((each) => `  implementation '${each}'\n`).join('')}}\n`,
});

describe('mixed-client-versions', () => {
  for (const [name, tree] of Object.entries({
    'the version that JOSDK brings': maven(dependencies(SDK, `${JDK}:6.11.0`)),
    'another patch': maven(dependencies(SDK, `${CLIENT}:6.11.3`, `${JDK}:6.11.3`)),
    'one BOM': maven(
      managed(`${CLIENT}-bom:6.13.4:import`) + dependencies(SDK, STRIMZI, JDK, `${CLIENT}:6.13.4`),
    ),
    'the whole set at another version': maven(
      managed(`${CLIENT}:6.9.2`, `${CLIENT}-api:6.9.2`) + dependencies(SDK, STRIMZI),
    ),
    'a test dependency': maven(dependencies(SDK, `${JDK}:6.9.0:test`)),
    "the group's other tools": maven(dependencies(SDK, 'io.fabric8:zjsonpatch:0.3.0')),
    'an unknown property': maven(dependencies(SDK, `${JDK}:\${elsewhere}`)),
    'a parent that cannot be read': maven(
      parent('org.other:parent:1') + dependencies(SDK, STRIMZI, `${JDK}:6.9.0`),
    ),
    "Quarkus's choice": maven(
      managed('io.quarkus.platform:quarkus-bom:3.15.1:import') + dependencies(SDK, `${JDK}:6.13.4`),
    ),
    'a Strimzi API that is overruled': maven(dependencies(SDK, STRIMZI, `${CLIENT}-api:6.11.0`)),
    'an older version that Gradle lifts': gradle(SDK, STRIMZI, `${CLIENT}:6.9.0`),
  })) {
    it(`allows ${name}`, async () => assert.deepEqual(await findingsIn(writeTree(tree)), []));
  }

  for (const [name, tree, file, marked, message] of [
    [
      'two versions',
      maven(dependencies(SDK, `${CLIENT}:6.11.0`, `${JDK}:6.13.4`)),
      'pom.xml',
      '6.13.4',
      /httpclient-jdk to 6.13.4, but kubernetes-client is 6.11.0/,
    ],
    [
      'another minor version',
      maven(dependencies(SDK, `${CLIENT}-api:6.10.0`)),
      'pom.xml',
      '6.10.0',
      /JOSDK 4.8.2 is built with 6.11.0/,
    ],
    [
      'a version that is only managed',
      maven(managed(`${CLIENT}-api:6.10.0`) + dependencies(SDK)),
      'pom.xml',
      '6.10.0',
      /built with 6.11.0/,
    ],
    [
      'a version beside the BOM',
      maven(managed(`${CLIENT}-bom:6.13.4:import`) + dependencies(SDK, `${JDK}:6.11.0`)),
      'pom.xml',
      '6.11.0',
      /BOM gives the other modules 6.13.4/,
    ],
    [
      "a parent's property, once for all its modules",
      {
        'pom.xml': pom(
          '<properties><f8>6.9.2</f8></properties>' + managed(`${CLIENT}:\${f8}`, `${JDK}:\${f8}`),
          'root',
        ),
        'a/pom.xml': pom(parent('com.example:root:1.0.0') + dependencies(SDK, CLIENT, JDK), 'a'),
        'b/pom.xml': pom(parent('com.example:root:1.0.0') + dependencies(SDK, JDK), 'b'),
      },
      'pom.xml',
      '6.9.2',
      /built with 6.11.0/,
    ],
    ['a newer version in Gradle', gradle(SDK, `${JDK}:7.1.0`), 'build.gradle', '7.1.0', /built with 6.11.0/],
    [
      'a version in a catalogue',
      {
        'build.gradle.kts': `dependencies {\n  implementation("${SDK}")\n  implementation(libs.http)\n}`,
        'gradle/libs.versions.toml': `[versions]\n# f8 = "7.1.0"\nf8 = "7.1.0"\n[libraries]\nhttp = { module = "${JDK}", version.ref = "f8" }`,
      },
      'libs.versions.toml',
      '7.1.0',
      /built with 6.11.0/,
    ],
  ]) {
    it(`reports and mends ${name}`, async () => {
      const root = writeTree(tree);
      const [finding, ...others] = await findingsIn(root);
      assert.deepEqual(others, []);
      assert.deepEqual(
        [finding.rule, path.basename(finding.location.file), textAt(finding.location)],
        ['mixed-client-versions', file, marked],
      );
      assert.match(finding.message, message);
      applyEdits(finding.fixes[0].edits);
      assert.deepEqual(await findingsIn(root), []);
    });
  }

  it("reports the client that Strimzi's API brings", async () => {
    const findings = await findingsIn(writeTree(maven(dependencies(SDK, STRIMZI))));
    assert.deepEqual(
      findings.map(({ location, fixes }) => [textAt(location), fixes]),
      [['0.40.0', undefined]],
    );
    assert.match(
      findings[0].message,
      /brings fabric8's kubernetes-client-api 6.10.0.*Import io.fabric8:kubernetes-client-bom 6.11.0/,
    );
  });
});
