import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { cacheDir, fingerprint, maven, publish } from '../../../dev/tools';
import { classArgs, compileOperator } from '../../../dev/java';
import { josdkOf, type Scenario, type Variant } from './scenario';

const fixtures = path.resolve(__dirname, '../../fixtures/operators');
const SOURCES = 'src/main/java';

function textOf(file: string, variant: Variant, mend?: Scenario['mend']): string {
  const text = readFileSync(path.join(fixtures, file), 'utf8');
  if (variant === 'faulty') return text;
  const diff = path.join(fixtures, `${file}.diff`);
  return (mend ? mend(text) : existsSync(diff) ? applyDiff(text, readFileSync(diff, 'utf8')) : text)
    .replace('package faulty;', 'package fixed;')
    .replaceAll('.faulty.test"', '.fixed.test"');
}

/** Finds each hunk by its text, so that an edit elsewhere in the operator leaves the diff valid. */
function applyDiff(original: string, diff: string): string {
  const [, ...hunks] = diff.split(/^@@.*\n/m);
  return hunks.reduce((text, hunk) => {
    const [before, after] = [/^\+.*\n/gm, /^-.*\n/gm].map((other) =>
      hunk.replace(other, '').replace(/^./gm, ''),
    );
    assert.equal(text.split(before).length, 2, `This hunk does not fit in exactly one place:\n${hunk}`);
    return text.replace(before, () => after);
  }, original);
}

export function sourceOf({ name, josdk, mend }: Scenario, variant: Variant): string {
  return textOf(`josdk${josdk[0]}/faulty/${name}.java`, variant, mend);
}

/** A Maven module with these operators, all of one JOSDK version. It is shared between runs: do not change it. */
export function projectOf(scenarios: Scenario[], variant: Variant): Promise<string> {
  const josdk = josdkOf(scenarios[0], variant);
  const files = {
    'pom.xml': scenarios[0].fatJar ? textOf('fat-jar.pom.xml', variant) : plainPom(josdk),
    ...Object.fromEntries([
      ...readdirSync(path.join(fixtures, 'support')).map((file) => [
        `${SOURCES}/support/${file}`,
        textOf(`support/${file}`, 'faulty'),
      ]),
      ...scenarios.map((each) => [`${SOURCES}/${variant}/${each.name}.java`, sourceOf(each, variant)]),
    ]),
  };
  return publish(
    path.join(cacheDir, 'scenarios', `${variant}-${josdk}-${fingerprint([], JSON.stringify(files))}`),
    (draft) => {
      for (const [file, text] of Object.entries<string>(files)) {
        mkdirSync(path.dirname(path.join(draft, file)), { recursive: true });
        writeFileSync(path.join(draft, file), text);
      }
    },
  );
}

/** Builds the operators, and gives the JVM's arguments up to the launcher's own. */
export async function launchArguments(scenarios: Scenario[], variant: Variant): Promise<string[]> {
  const project = await projectOf(scenarios, variant);
  if (!scenarios[0].fatJar) {
    const classpath = await compileOperator([path.join(project, SOURCES)], josdkOf(scenarios[0], variant));
    return classArgs(classpath, 'support.Launcher');
  }
  const built = await publish(`${project}-built`, (draft) => {
    cpSync(project, draft, { recursive: true });
    return maven(draft, ['package']);
  });
  return ['-jar', path.join(built, 'target', 'operator.jar')];
}

function plainPom(josdk: string): string {
  return `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>test</groupId>
  <artifactId>operator</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>io.javaoperatorsdk</groupId>
      <artifactId>operator-framework-core</artifactId>
      <version>${josdk}</version>
    </dependency>
  </dependencies>
</project>
`;
}
