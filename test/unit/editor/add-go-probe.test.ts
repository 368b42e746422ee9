import assert from 'node:assert/strict';
import {
  changeDockerfile,
  changeDockerignore,
  changeGoMod,
  changeSource,
  modulesFor,
} from '../../../src/editor/go/changes';

const goMod = (requirement: string) =>
  `module example.test/op\n\ngo 1.25\n\nrequire (\n\t${requirement}\n)\n`;

/** Also checks that a second run changes nothing, and that Windows line endings are kept. */
function assertChange(change: (text: string) => string, before: string, after: string): void {
  assert.equal(change(before), after);
  assert.equal(change(after), after);
  assert.equal(change(before.replaceAll('\n', '\r\n')), after.replaceAll('\n', '\r\n'));
}

describe('adding the probe to a Go project', () => {
  it('never adds what would upgrade controller-runtime', () => {
    assert.deepEqual(modulesFor(goMod('sigs.k8s.io/controller-runtime v0.21.0')), ['probe', 'ctrlprobe']);
    assert.deepEqual(modulesFor(goMod('sigs.k8s.io/controller-runtime v0.20.4')), ['probe']);
    assert.deepEqual(modulesFor(goMod('k8s.io/client-go v0.18.6 // indirect')), ['probe']);
    assert.deepEqual(modulesFor(goMod('example.test/other v1.0.0')), []);
  });

  it('requires and replaces both modules', () => {
    const before = goMod('sigs.k8s.io/controller-runtime v0.25.3');
    const added = `
require (
\tcacheglass.internal/ctrlprobe v0.1.0
\tcacheglass.internal/probe v0.1.0 // indirect
)

replace (
\tcacheglass.internal/ctrlprobe => ./third_party/cacheglass/ctrlprobe
\tcacheglass.internal/probe => ./third_party/cacheglass/probe
)
`;
    assertChange((text) => changeGoMod(text, ['probe', 'ctrlprobe']), before, before + added);
  });

  it('changes the call, and no comment or string', () => {
    const file = (imports: string, call: string) =>
      `package main\n\nimport (\n\t"os"\n\n${imports}\t"k8s.io/klog/v2"\n\tctrl "sigs.k8s.io/controller-runtime"\n)\n\n// ctrl.NewManager\nvar m, _ = ${call}(f("ctrl.NewManager"), ctrl.Options{})\n`;
    assertChange(
      changeSource,
      file('', 'ctrl.NewManager'),
      file('\t"cacheglass.internal/ctrlprobe"\n', 'ctrlprobe.NewManager'),
    );
  });

  it('drops an import that is no longer used', () => {
    assertChange(
      changeSource,
      'package main\n\nimport "sigs.k8s.io/controller-runtime/pkg/manager"\n\nvar m, _ = manager.New(c, o)\n',
      'package main\n\nimport "cacheglass.internal/ctrlprobe"\n\nvar m, _ = ctrlprobe.NewManager(c, o)\n',
    );
  });

  it('keeps the image building', () => {
    const rest = 'COPY go.mod go.mod\nRUN go mod download\n';
    assertChange(
      changeDockerfile,
      `FROM golang\n${rest}`,
      `FROM golang\nCOPY third_party/cacheglass/ third_party/cacheglass/\n${rest}`,
    );
    assertChange(changeDockerignore, '**\n!go.mod\n', '**\n!go.mod\n\n!third_party/cacheglass/**\n');
    assertChange(changeDockerignore, 'bin/\n', 'bin/\n');
  });
});
