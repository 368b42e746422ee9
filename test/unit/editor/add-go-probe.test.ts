import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import * as path from 'node:path';
import { changeGoMod, changeSource, readModule } from '../../../src/editor/go/changes';
import { changeDockerfile, changeDockerignore } from '../../../src/editor/go/image';
import { probeChanges } from '../../../src/editor/go/plan';
import { writeTree } from '../../bed/projects';

const PREFIX = 'example.test/op/third_party/cacheglass';
const goMod = (requirement: string) =>
  `module example.test/op\n\ngo 1.25\n\nrequire (\n\t${requirement}\n)\n`;
const source = (text: string) => changeSource(text, PREFIX, true);
const dockerfile = (text: string) => changeDockerfile(text, '/home/me/repo/op')!;

/** Also checks that a second run changes nothing, and that Windows line endings are kept. */
function assertChange(change: (text: string) => string, before: string, after: string): void {
  assert.equal(change(before), after);
  assert.equal(change(after), after);
  assert.equal(change(before.replaceAll('\n', '\r\n')), after.replaceAll('\n', '\r\n'));
}

describe('adding the probe to a Go project', () => {
  it('adds what the module can compile', () => {
    const packages = (requirement: string) => readModule(goMod(requirement))?.packages;
    assert.deepEqual(packages('sigs.k8s.io/controller-runtime v0.19.0'), ['probe', 'ctrlprobe']);
    assert.deepEqual(packages('sigs.k8s.io/controller-runtime v0.18.7'), ['probe']);
    assert.deepEqual(packages('k8s.io/client-go v0.18.6 // indirect'), ['probe']);
    assert.equal(packages('example.test/other v1.0.0'), undefined);
  });

  it('copies packages with the licence, and nothing that names a module which others cannot get', async () => {
    const folder = writeTree({ 'go.mod': goMod('sigs.k8s.io/controller-runtime v0.19.7') });
    const read = (file: string) => readFile(file, 'utf8');
    const { copy, edits } = await probeChanges(folder, { sources: [], dockerfiles: [], read });
    const [licence, ...sources] = copy;
    assert.deepEqual(edits, []);
    assert.equal(licence.file, path.join(folder, 'third_party', 'cacheglass', 'LICENSE'));
    assert.match(licence.after, /Apache License/);
    assert.ok(sources.some(({ after }) => after.includes(`"${PREFIX}/probe"`)));
    for (const { file, after } of sources) {
      assert.match(file, /(?<!_test)\.go$/);
      assert.doesNotMatch(after, /"cacheglass\.internal/);
    }
  });

  it('takes a project that requires the probe as modules over to the packages', () => {
    const plain = goMod('sigs.k8s.io/controller-runtime v0.25.3');
    const blocks = `
require (
\tcacheglass.internal/ctrlprobe v0.1.0
\tcacheglass.internal/probe v0.1.0 // indirect
)

replace (
\tcacheglass.internal/ctrlprobe => ./third_party/cacheglass/ctrlprobe
\tcacheglass.internal/probe => ./third_party/cacheglass/probe
)
`;
    assertChange(changeGoMod, plain + blocks, plain);
    const tidied = plain.replace('(\n', '(\n\tcacheglass.internal/probe v0.1.0\n');
    assertChange(changeGoMod, `${tidied}\nreplace cacheglass.internal/probe => ./x\n`, plain);
    assertChange(
      source,
      'package main\n\nimport (\n\tp "cacheglass.internal/probe"\n\n\t"os"\n)\n',
      `package main\n\nimport (\n\t"os"\n\n\tp "${PREFIX}/probe"\n)\n`,
    );
  });

  it('changes the call, and no comment or string', () => {
    const file = (imports: string, call: string) =>
      `package main\n\nimport (\n\t"os"\n\n\tctrl "sigs.k8s.io/controller-runtime"\n${imports})\n\n// ctrl.NewManager\nvar q, m, _ = '"', ${call}(f("ctrl.NewManager"), ctrl.Options{})\n`;
    assertChange(
      source,
      file('', 'ctrl.NewManager'),
      file(`\n\t"${PREFIX}/ctrlprobe"\n`, 'ctrlprobe.NewManager'),
    );
  });

  it('drops an import that is no longer used', () => {
    assertChange(
      source,
      'package main\n\nimport "sigs.k8s.io/controller-runtime/pkg/manager"\n\nvar m, _ = manager.New(c, o)\n',
      `package main\n\nimport "${PREFIX}/ctrlprobe"\n\nvar m, _ = ctrlprobe.NewManager(c, o)\n`,
    );
  });

  const folder = 'third_party/cacheglass/';
  for (const [copies, added] of [
    ['COPY go.mod go.mod', `COPY ${folder} ${folder}`],
    ['COPY ["go.mod", "go.sum", "./"]', `COPY ${folder} ${folder}`],
    ['COPY api/go.mod api/\nCOPY ./go.mod .', `COPY ${folder} ${folder}`],
    ['copy go.* ./', `COPY ${folder} ${folder}`],
    ['COPY --chown=1:1 go.mod \\\n  go.sum /src/', `COPY --chown=1:1 ${folder} /src/${folder}`],
    ['COPY op/go.mod /src/go.mod', `COPY op/${folder} /src/${folder}`],
    ['COPY ["go.mod", "/my src/"]', `COPY ["${folder}","/my src/${folder}"]`],
  ]) {
    it(`keeps the image building after ${JSON.stringify(copies)}`, () => {
      const file = (middle: string) =>
        `FROM golang AS build\n${middle}\nRUN go mod download\nCOPY cmd/ cmd/\nFROM scratch\nCOPY --from=build . .\n`;
      assertChange(dockerfile, file(copies), file(`${copies}\n${added}`));
    });
  }

  it('leaves a Dockerfile that has the folder or builds no Go, and says when it cannot tell', () => {
    for (const text of [
      'FROM golang\nCOPY go.mod .\nCOPY . .\n',
      'FROM golang\nCOPY op/ ./\n',
      'FROM scratch\nCOPY bin/op /\n',
    ])
      assert.equal(dockerfile(text), text);
    assert.equal(dockerfile('FROM golang\nCOPY $SOURCE/go.mod .\nRUN go build\n'), undefined);
  });

  it('lets the folder into the context', () => {
    assertChange(changeDockerignore, '**\n!go.mod\n', '**\n!go.mod\n\n!third_party/cacheglass/**\n');
    assertChange(changeDockerignore, 'third_party/\n', 'third_party/\n\n!third_party/cacheglass/**\n');
    assertChange(changeDockerignore, 'bin/\n', 'bin/\n');
  });
});
