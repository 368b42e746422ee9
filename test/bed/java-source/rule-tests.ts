import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import type { RuleId, Severity } from '../../../src/model/finding';
import { packageFile } from '../../../src/package-files';
import type { Example } from './examples';
import { ExampleProject } from './project';

export interface Faulty extends Example {
  says: RegExp;
  severity?: Severity;
  /** Text that the first quick fix must leave in the project, which must then be clean. */
  fixed?: string;
}

interface Cases {
  valid: Record<string, Example | string>;
  invalid: Record<string, Faulty>;
}

const examples = new Map<string, Example>();
let isCollecting = false;

/** Tests a Java rule on these cases, and on the examples of its page. */
export function ruleTests(rule: RuleId, { valid, invalid }: Cases): void {
  const [wrong, right] = ['Wrong', 'Right'].map((heading) => pageExample(rule, heading));
  const clean = Object.entries({ ...valid, "its page's right example": right }).map(
    ([name, example]) => [name, typeof example === 'string' ? { code: example } : example] as const,
  );
  for (const [name, example] of [...clean, ...Object.entries(invalid), ['page', wrong] as const]) {
    examples.set(`${rule}: ${name}`, example);
  }
  if (isCollecting) return;

  describe(rule, () => {
    for (const [name, example] of clean) {
      it(`accepts ${name}`, async () => {
        const project = await ExampleProject.open(example);
        assert.deepEqual(
          project.findings.map(({ message }) => message),
          [],
        );
        assert.equal(
          project.wiring.controllers.some(({ halfTyped }) => halfTyped),
          false,
        );
      });
    }

    for (const [name, example] of Object.entries(invalid)) {
      it(`flags ${name}`, async () => {
        const project = await ExampleProject.open(example);
        const { findings, marks } = project;
        assert.deepEqual(
          findings.map((finding) => [finding.rule, finding.severity, project.textAt(finding.location!)]),
          marks.map((mark) => [rule, example.severity ?? 'error', project.textAt(mark)]),
        );
        assert.deepEqual(
          findings.map(({ location }) => location),
          marks,
        );
        assert.match(findings[0].message, example.says);
        if (example.fixed === undefined) return;
        project.apply(findings[0].fixes![0]);
        assert.ok(
          [...project.texts.values()].some((text) => text.includes(example.fixed!)),
          [...project.texts.values()][0],
        );
        assert.deepEqual(project.findings, []);
      });
    }

    it("flags its page's wrong example", async () => {
      const { findings } = await ExampleProject.open(wrong);
      assert.deepEqual([...new Set(findings.map((finding) => finding.rule))], [rule]);
    });
  });
}

/** The examples of every Java rule's tests and page, by name. */
export function allExamples(): Map<string, Example> {
  const folder = packageFile('test', 'unit', 'rules');
  isCollecting = true;
  for (const file of readdirSync(folder).map((name) => path.join(folder, name))) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- Mocha needs its tests declared synchronously.
    if (file.endsWith('.test.ts') && readFileSync(file, 'utf8').includes('ruleTests(')) require(file);
  }
  isCollecting = false;
  return examples;
}

/** A page says which release its example is for in a first line such as `// JOSDK 4.9.7`. */
function pageExample(rule: RuleId, heading: string): Example {
  const page = readFileSync(packageFile('docs', 'rules', `${rule}.md`), 'utf8');
  const code = new RegExp(`^## ${heading}\\n[^#]*?\`\`\`java\\n([^]*?)\`\`\``, 'm').exec(page)?.[1];
  assert.ok(code, `The page of ${rule} has no Java example under "${heading}".`);
  return { code, josdk: /^\/\/ JOSDK ([\d.]+)/.exec(code)?.[1] };
}
