import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { cacheDir, filesUnder, fingerprint, maven, publish, run } from './tools';
import { agentJar } from '../src/package-files';
import { Announcement } from '../src/protocol/routes';
import { eventually } from './eventually';
import { Child } from './processes';

export const JOSDK_4 = '4.9.7';
export const JOSDK_5 = '5.5.0';

/** The jars of one JOSDK release with an HTTP client and a logger. `extras` are `group:artifact:version`. */
export async function josdkClasspath(version: string, extras: string[] = []): Promise<string[]> {
  const dependencies = [
    `io.javaoperatorsdk:operator-framework-core:${version}`,
    'io.fabric8:kubernetes-httpclient-jdk',
    'org.slf4j:slf4j-api:2.0.17',
    'org.slf4j:slf4j-simple:2.0.17',
    ...extras,
  ].map((coordinates) => {
    const [group, artifact, pinned = '${fabric8-client.version}'] = coordinates.split(':');
    const exclusion =
      '<exclusion><groupId>io.fabric8</groupId><artifactId>kubernetes-httpclient-vertx</artifactId></exclusion>';
    return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${pinned}</version><exclusions>${exclusion}</exclusions></dependency>`;
  });
  // JOSDK's own parent supplies the fabric8 version that this release was built with.
  const parent = `<parent><groupId>io.javaoperatorsdk</groupId><artifactId>java-operator-sdk</artifactId><version>${version}</version><relativePath/></parent>`;
  const pom = `<project><modelVersion>4.0.0</modelVersion>${parent}<artifactId>classpath</artifactId><dependencies>${dependencies.join('')}</dependencies></project>`;
  const folder = await publish(
    path.join(cacheDir, 'classpaths', `${version}-${fingerprint([], pom)}`),
    async (draft) => {
      writeFileSync(path.join(draft, 'pom.xml'), pom);
      await maven(draft, [
        'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath',
        '-DincludeScope=runtime',
        '-Dmdep.outputFile=classpath',
      ]);
    },
  );
  return readFileSync(path.join(folder, 'classpath'), 'utf8').trim().split(path.delimiter);
}

export function javaProgram(name: string, javaHome = process.env.JAVA_HOME): string {
  return javaHome ? path.join(javaHome, 'bin', name) : name;
}

/** Compiles the Java files in these folders, once for each content, and gives the classpath to run them. */
export async function compileOperator(
  sources: string[],
  josdk: string,
  extras: string[] = [],
): Promise<string[]> {
  const jars = await josdkClasspath(josdk, extras);
  const classes = await publish(path.join(cacheDir, 'classes', fingerprint(sources, ...jars)), (draft) => {
    const files = sources.flatMap(filesUnder).filter((file) => file.endsWith('.java'));
    const options = [
      '-J-XX:TieredStopAtLevel=1',
      '-g',
      '-encoding',
      'UTF-8',
      '-d',
      draft,
      '-cp',
      jars.join(path.delimiter),
    ];
    return run(javaProgram('javac'), [...options, ...files]);
  });
  return [classes, ...sources, ...jars];
}

export interface OperatorOptions {
  /** What follows the JVM's options: `['-cp', classpath, mainClass, …]` or `['-jar', file]`. */
  args: string[];
  kubeconfig: string;
  /** The agent's options, or false to run without it. */
  agent?: string | false;
  jvmArgs?: string[];
  env?: NodeJS.ProcessEnv;
  javaHome?: string;
}

export function classArgs(classpath: string[], mainClass: string, ...args: string[]): string[] {
  return ['-cp', classpath.join(path.delimiter), mainClass, ...args];
}

export function startOperator({
  args,
  kubeconfig,
  agent = '',
  jvmArgs = [],
  env,
  javaHome,
}: OperatorOptions): Child {
  const agentArgs = agent === false ? [] : [`-javaagent:${agentJar}${agent && `=${agent}`}`];
  const quickStart = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];
  return new Child(javaProgram('java', javaHome), [...quickStart, ...agentArgs, ...jvmArgs, ...args], {
    env: { KUBECONFIG: kubeconfig, ...env },
  });
}

/** Waits for the probe in this process to say where it listens. */
export function announcementOf(
  operator: Child,
  folder = process.env.CACHEGLASS_DISCOVERY_DIR!,
): Promise<Announcement> {
  const file = path.join(folder, `${operator.pid}.json`);
  return eventually(() => {
    assert.ok(existsSync(file), `The operator has not announced itself:\n${operator.output.slice(-4000)}`);
    return Announcement.parse(JSON.parse(readFileSync(file, 'utf8')));
  });
}
