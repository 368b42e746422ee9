import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { readBuild, readGoFlags } from '../../../src/launch/go/arguments';
import { minorOf, probeSources } from '../../../src/launch/go/probe-sources';
import { asShell } from '../../../src/launch/go/wrapper';
import { readPs } from '../../../src/launch/processes';
import { isUnder, newTag } from '../../../src/launch/tag';

describe('a command line of the Go tool', () => {
  const overlaid = (line: string) => readBuild(line.split(' '))?.withOverlay('O').join(' ');

  it('gets the overlay where Go takes it', () => {
    for (const [before, after] of [
      ['run ./cmd/main.go -overlay x a@b', 'run -overlay=O ./cmd/main.go -overlay x a@b'],
      ['build -o a@b -overlay theirs .', 'build -overlay=O -o a@b .'],
      ['-C sub test ./... --overlay=t -args -overlay x', '-C sub test -overlay=O ./... -args -overlay x'],
      ['install -C=sub ./a@b', 'install -C=sub -overlay=O ./a@b'],
      ['test -run -overlay .', 'test -overlay=O -run -overlay .'],
    ])
      assert.equal(overlaid(before), after);
  });

  it('is left alone unless it builds the project', () => {
    for (const line of [
      'fmt ./...',
      '-C x vet',
      'mod tidy',
      'run -race a.test/tool@v1 x',
      'install a.test/b@latest',
      '-h',
    ])
      assert.equal(overlaid(line), undefined, line);
  });

  it('has flags in GOFLAGS too', () => {
    assert.deepEqual(
      readGoFlags(`-mod=vendor  '-gcflags=all=-N -l' -race`).map(({ name, value }) => [name, value]),
      [
        ['mod', 'vendor'],
        ['gcflags', 'all=-N -l'],
        ['race', undefined],
      ],
    );
  });

  it('keeps every other argument, in order', () => {
    const word = fc.oneof(fc.constantFrom('-o', '-race', '--', '-args', '-tags=a', '.', '-'), fc.string());
    fc.assert(
      fc.property(fc.constantFrom('build', 'run', 'test'), fc.array(word), (verb, words) => {
        const args = readBuild([verb, ...words])?.withOverlay('O');
        if (args)
          assert.deepEqual(
            args.filter((each) => each !== '-overlay=O'),
            [verb, ...words],
          );
      }),
      { seed: 1 },
    );
  });

  it('comes through the wrapper as it was', () => {
    const args = ['', '\n', "'", '$(false) `false` \\', ...fc.sample(fc.string(), { seed: 1, numRuns: 200 })];
    const printed = execFileSync('sh', ['-c', `${asShell({ args, env: {} })}printf '%s\\0' "$@"`]);
    assert.deepEqual(printed.toString().split('\0').slice(0, -1), args);
  });
});

describe("the Go probe's sources", () => {
  it('are chosen for the version of controller-runtime', async () => {
    for (const [version, expected] of [
      ['v0.19.7', ['before_0_20.go', 'before_0_21.go']],
      ['v0.20.0', ['before_0_21.go', 'since_0_20.go']],
      ['v0.25.3', ['since_0_20.go', 'since_0_21.go']],
      ['v0.0.0-00010101000000-000000000000', ['since_0_20.go', 'since_0_21.go']],
    ] as const) {
      const sources = await probeSources('ctrlprobe', minorOf(version));
      assert.deepEqual(
        Object.keys(sources).filter((name) => /_0_2[01]\./.test(name)),
        expected,
      );
      assert.doesNotMatch(Object.values(sources).join(), /go:build !?controller_runtime/);
    }
  });
});

describe('the processes of a run', () => {
  it('belong to it and to whatever started it', () => {
    const inner = newTag('outer');
    assert.deepEqual(
      [isUnder(inner, inner), isUnder(inner, 'outer'), isUnder('outer', inner), isUnder(inner, 'out')],
      [true, true, false, false],
    );
  });

  it('are read from a fake answer of ps on macOS', () => {
    const output =
      '  12     1    12 S+   grep CACHEGLASS_TAG=a CACHEGLASS_TAG=b/c HOME=/\n13 12 12 Z (x)\n14 12 12 R y\n';
    assert.deepEqual(readPs(output), [
      { pid: 12, parent: 1, group: 12, tag: 'b/c' },
      { pid: 14, parent: 12, group: 12, tag: undefined },
    ]);
  });
});
