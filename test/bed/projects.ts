// Small projects on disk, for the tests of what reads source and builds.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Analysis } from '../../src/check/analysis';
import type { Edit, Finding } from '../../src/model/finding';
import type { Location } from '../../src/model/location';
import { temporaryFolder } from '../../dev/processes';
import { folderOf } from '../../src/source/workspace/paths';
import { withoutCrash } from './no-crash';

export type Tree = Record<string, string | Buffer>;

/** Writes files by their relative paths, and gives the folder. */
export function writeTree(tree: Tree, root = temporaryFolder('project')): string {
  for (const [name, content] of Object.entries(tree)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), content);
  }
  return root;
}

export async function findingsIn(target: string): Promise<Finding[]> {
  const analysis = new Analysis([target], [folderOf(target)]);
  withoutCrash(await analysis.wiring());
  const { findings } = await analysis.report();
  analysis.dispose();
  return findings;
}

function documentOf(file: string): TextDocument {
  return TextDocument.create(file, '', 0, new TextDecoder().decode(readFileSync(file)));
}

export function textAt({ file, range }: Location): string {
  return documentOf(file).getText(range);
}

export function applyEdits(edits: Edit[]): void {
  for (const file of new Set(edits.map((edit) => edit.file))) {
    const own = edits.filter((edit) => edit.file === file);
    writeFileSync(file, TextDocument.applyEdits(documentOf(file), own));
  }
}

export function pom(body: string, artifact = 'operator'): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>${artifact}</artifactId>
  <version>1.0.0</version>
  ${body}
</project>
`;
}

/** Each is `group:artifact[:version[:scope]]`. */
export function dependencies(...coordinates: string[]): string {
  const elements = coordinates.map((each) => `    <dependency>${gav(each)}</dependency>\n`);
  return `<dependencies>\n${elements.join('')}  </dependencies>`;
}

export function managed(...coordinates: string[]): string {
  return `<dependencyManagement>${dependencies(...coordinates)}</dependencyManagement>`;
}

export function parent(coordinates: string): string {
  return `<parent>${gav(coordinates)}</parent>`;
}

function gav(coordinates: string): string {
  const names = ['groupId', 'artifactId', 'version', 'scope'];
  const parts = coordinates
    .split(':')
    .map((value, index) => value && `<${names[index]}>${value}</${names[index]}>`);
  return parts.join('') + (coordinates.endsWith(':import') ? '<type>pom</type>' : '');
}

export const FRAMEWORK = 'io.javaoperatorsdk:operator-framework';

/** A reconciler of ConfigMaps whose selector is this Java expression. */
export function reconciler(selector: string, name = 'SampleReconciler'): string {
  return `package com.example;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.*;

@ControllerConfiguration(
    informer = @Informer(labelSelector = ${selector}))
public class ${name} implements Reconciler<ConfigMap> {
  @Override
  public UpdateControl<ConfigMap> reconcile(ConfigMap primary, Context<ConfigMap> context) {
    return UpdateControl.noUpdate();
  }
}
`;
}

export const JAVA = 'src/main/java/com/example';

/** What a check says of a project that has none. */
export const NO_ROLE = 'Permissions were not checked: no role for the operator was found.';

/** A Maven project with one reconciler. */
export function operatorTree(selector: string, more: Tree = {}): Tree {
  return {
    'pom.xml': pom(dependencies(`${FRAMEWORK}:5.5.0`)),
    [`${JAVA}/SampleReconciler.java`]: reconciler(selector),
    ...more,
  };
}

export function constants(selector: string): string {
  return `package com.example;\n\nclass Labels {\n  static final String SELECTOR = "${selector}";\n}\n`;
}
