import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { compileOperator } from '../../dev/java';
import { allExamples, type Example, ExampleProject, josdkOf, MAIN, sharedFiles } from '../bed/java-source';
import { temporaryFolder } from '../../dev/processes';

const LOMBOK = 'org.projectlombok:lombok:1.18.42';

/** The example as it is written, and as each of its quick fixes leaves it. */
async function variantsOf(example: Example): Promise<string[]> {
  const original = await ExampleProject.open(example);
  const variants = [original.texts.get(MAIN)!];
  for (const fix of original.findings.flatMap(({ fixes = [] }) => fixes)) {
    const project = await ExampleProject.open(example);
    project.apply(fix);
    variants.push(project.texts.get(MAIN)!);
  }
  return variants;
}

describe("The Java rules' examples", () => {
  const examples = [...allExamples()].filter(([, { compiles }]) => compiles !== false);

  for (const josdk of new Set(examples.map(([, example]) => josdkOf(example)!))) {
    it(`compile against JOSDK ${josdk}, before and after each quick fix`, async () => {
      const sources = { ...sharedFiles };
      for (const [name, example] of examples.filter(([, each]) => josdkOf(each) === josdk)) {
        for (const [index, text] of (await variantsOf(example)).entries()) {
          const packageName = `${name.replace(/\W+/g, '_')}_${index}`;
          sources[`${packageName}/Example.java`] = text.replace(
            'package example;',
            `package ${packageName};`,
          );
        }
      }
      const folder = temporaryFolder('examples');
      for (const [file, text] of Object.entries(sources)) {
        mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
        writeFileSync(path.join(folder, file), text);
      }
      await assert.doesNotReject(compileOperator([folder], josdk, [LOMBOK]));
    });
  }
});
