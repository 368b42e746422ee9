import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import {
  type CommitCase,
  LANGUAGES,
  type LogCase,
  readCases,
  SAMPLES,
} from '../../../scripts/accuracy/cases';
import { removedFindings } from '../../../scripts/accuracy/findings';
import { formatOutcome, formatTotals, measureCommit, measureLog } from '../../../scripts/accuracy/measure';
import { exportTree } from '../../../scripts/accuracy/tree';

const cli = path.resolve('dist/cli.js');

const reconciler = (selector: string, header = '') => `${header}package shop;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.javaoperatorsdk.operator.api.reconciler.*;

@ControllerConfiguration(labelSelector = "${selector}")
public class PageReconciler implements Reconciler<ConfigMap> {
  public UpdateControl<ConfigMap> reconcile(ConfigMap page, Context<ConfigMap> context) {
    return UpdateControl.noUpdate();
  }
}
`;

describe('accuracy on real faults', function () {
  this.timeout(120_000);
  const source = 'operator/src/main/java/shop/PageReconciler.java';
  let checkouts: string, repository: string, moved: string, fixed: string;

  const write = (root: string, files: Record<string, string>) => {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      writeFileSync(path.join(root, file), text);
    }
  };
  const git = (...args: string[]) =>
    execFileSync(
      'git',
      ['-C', repository, '-c', 'user.name=test', '-c', 'user.email=test@example.test', ...args],
      {
        encoding: 'utf8',
        env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
        stdio: 'pipe',
      },
    ).trim();
  const commit = (files: Record<string, string>) => {
    write(repository, files);
    git('add', '.');
    git('commit', '-m', 'Change');
    return git('rev-parse', 'HEAD');
  };
  const labels = {
    id: 'shop',
    language: 'java' as const,
    kind: 'selector',
    fault: '',
    rules: ['invalid-selector'],
  };
  const fix = (commit: string, more = {}): CommitCase => ({
    ...labels,
    repository: 'example/shop',
    commit,
    date: '2025-01-01',
    folder: 'operator',
    files: [source],
    ...more,
  });
  const log = (id: string, rules: string[]): LogCase => ({
    ...labels,
    id,
    rules,
    address: 'https://example.test',
  });

  before(() => {
    checkouts = mkdtempSync(path.join(tmpdir(), 'accuracy-test-'));
    repository = path.join(checkouts, 'example/shop');
    mkdirSync(repository, { recursive: true });
    git('init');
    commit({
      [source]: reconciler('tier in live'),
      'gradle.properties': 'name=café\n',
      'operator/role.yaml': '',
      'operator/notes.md': 'Notes',
      'operator/vendor/lib/lib.go': 'package lib',
      'operator-ui/Page.java': 'class Page {}',
    });
    moved = commit({ [source]: reconciler('tier in live', '// A header\n\n') });
    fixed = commit({ [source]: reconciler('tier in (live)') });
  });
  after(() => rmSync(checkouts, { recursive: true, force: true }));

  it("exports a folder's sources and manifests, and the build files above it", () => {
    const tree = path.join(checkouts, 'tree');
    exportTree(repository, fixed, 'operator', tree);
    const files = readdirSync(tree, { recursive: true, encoding: 'utf8' })
      .filter((file) => statSync(path.join(tree, file)).isFile())
      .map((file) => file.replaceAll(path.sep, '/'));
    assert.deepEqual(files.sort(), ['gradle.properties', 'operator/role.yaml', source]);
  });

  it('names a fault whose finding goes with the fix, and prints the finding', () => {
    assert.match(
      formatOutcome(measureCommit(cli, checkouts, fix(fixed))),
      /^named: shop \(java, selector\)\n {4}operator\/.*PageReconciler\.java:7: error: .+ \[invalid-selector\]$/,
    );
  });

  it('misses a fault whose finding only moves', () => {
    assert.equal(formatOutcome(measureCommit(cli, checkouts, fix(moved))), 'missed: shop (java, selector)');
  });

  it('counts a log only for a rule that the case lists', () => {
    write(checkouts, {
      'logs/early.log':
        '2025-01-01T10:00:00Z\tERROR\tsetup\tno list\t{"error": "the cache is not started, can not read objects"}\n',
    });
    const outcomes = [['cache-read-before-start'], ['unknown-index']].map((rules) =>
      measureLog(cli, checkouts, log('early', rules)),
    );
    assert.match(formatOutcome(outcomes[1]), /^missed: .*\n {4}not counted: .*\[cache-read-before-start\]$/);
    assert.equal(formatTotals('Logs', outcomes), 'Logs: 1 of 2 named (java 1 of 2, go 0 of 0)');
  });

  it('keeps a case that cannot be run in the total', () => {
    const outcomes = [
      measureCommit(cli, checkouts, fix(fixed, { repository: 'example/absent' })),
      measureLog(cli, checkouts, log('absent', ['unknown-index'])),
    ];
    assert.equal(formatTotals('All', outcomes), 'All: 0 of 2 named (java 0 of 2, go 0 of 0), 2 not measured');
  });

  describe('removed findings', () => {
    const finding = (message: string, line = 1) => ({
      rule: 'unknown-index',
      severity: 'error',
      message,
      file: 'main.go',
      line,
      subject: { code: { line } },
    });
    const output = (findings: ReturnType<typeof finding>[], notChecked: string[] = []) => ({
      findings,
      notChecked,
    });

    it('tells by its message which of two alike went', () => {
      const removed = removedFindings(output([finding('a'), finding('b', 2)]), output([finding('b', 9)]));
      assert.deepEqual(removed, [finding('a')]);
    });

    it('leaves out one that is only reworded', () => {
      assert.deepEqual(removedFindings(output([finding('a')]), output([finding('b')])), []);
    });

    it('leaves out one whose file could not be read after the fix', () => {
      const broken = output([], ['main.go has a syntax error at line 3.']);
      assert.deepEqual(removedFindings(output([finding('a')]), broken), []);
    });
  });

  it('has a fresh sample that shares no commit with the others', () => {
    const commits = SAMPLES.flatMap((sample) => readCases(sample).commits.map(({ commit }) => commit));
    assert.equal(new Set(commits).size, commits.length);
  });

  it('has lists that are split by the hash of each address', () => {
    const [learn, aside] = [readCases('learn'), readCases('aside')];
    const hash = (each: CommitCase | LogCase) =>
      createHash('sha256')
        .update(
          'address' in each ? each.address : `https://github.com/${each.repository}/commit/${each.commit}`,
        )
        .digest('hex');
    for (const list of ['commits', 'logs'] as const)
      for (const language of LANGUAGES) {
        const hashes = (cases: (CommitCase | LogCase)[]) =>
          cases.filter((each) => each.language === language).map(hash);
        const all = hashes([...learn[list], ...aside[list]]).sort();
        assert.ok(all.length > 0);
        assert.deepEqual(
          hashes(learn[list]).sort(),
          all.filter((_, at) => at % 2 === 0),
        );
      }
  });
});
