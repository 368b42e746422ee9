import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';
import { parse } from 'yaml';
import { reportOf } from '../../../src/editor/recordings/report';
import { eventRow } from '../../../src/editor/timeline/event-rows';
import { describeChange, fieldName } from '../../../src/model/operator/entry-wording';
import { sideOf } from '../../../src/editor/timeline/fields';
import { History } from '../../../src/editor/timeline/history';
import { reconcileRow } from '../../../src/editor/timeline/reconcile-rows';
import { queryHistory } from '../../../src/live/snapshot/history-query';
import { MARKUP, node } from './samples';

const state = {
  now: 0,
  controllers: [],
  sources: [{ id: 's', name: MARKUP, type: { kind: 'ConfigMap' }, labelSelector: MARKUP }],
} as never;
const event = (seq: number, more = {}) =>
  ({
    type: 'event',
    seq,
    at: seq,
    source: 's',
    key: 'east/a',
    action: 'update',
    fate: 'mapped',
    resourceVersion: String(seq),
    ...more,
  }) as never;
const reconcile = (seq: number, more = {}) =>
  ({
    type: 'reconcile',
    seq,
    at: 1500,
    startedAt: 0,
    controller: 'c',
    primary: 'east/shop',
    kind: 'reconcile',
    outcome: 'succeeded',
    causes: [],
    lookups: [],
    writes: [],
    ...more,
  }) as never;

describe('the timeline', () => {
  /** A fake: a real probe cannot be made to lose entries on demand. */
  function fakeSession(kind: string, entries) {
    const session = {
      entries,
      lost: 0,
      info: { instance: 'first', probe: { late: false } },
      status: { kind, reason: 'Refused.' },
      read: async (_route, query) => queryHistory(session.entries, session.lost, state, query),
    };
    return session;
  }
  const outline = async (history: History) =>
    (await history.read()).items.map((item) => ('gap' in item ? item.gap.id : item.entry.seq));

  it('shows no gap in a whole history, and marks each way in which one can be partial', async () => {
    const session = fakeSession('live', [event(1), event(2)]);
    const history = new History(session as never, { sessionId: '' });
    assert.deepEqual(await outline(history), [2, 1]);
    session.info.probe.late = true;
    assert.deepEqual(await outline(history), [2, 1, 'late']);
    Object.assign(session, { entries: [event(8)], lost: 3, status: { kind: 'disconnected' } });
    assert.deepEqual(await outline(history), ['away', 'lost', 8, 'dropped']);
    Object.assign(session, {
      entries: [event(1)],
      lost: 0,
      status: { kind: 'live' },
      info: { instance: 'second', probe: {} },
    });
    assert.deepEqual(await outline(history), [1, 'restarted', 8]);
  });

  it("finds a recording's holes, and does not take filtered entries for one", async () => {
    const session = fakeSession('recording', [
      event(1),
      event(2, { key: 'other' }),
      event(3),
      event(9, { key: 'other' }),
      event(10),
    ]);
    assert.deepEqual(
      await outline(new History(session as never, { sessionId: '', source: 's', key: 'east/a' })),
      [10, 'hole:4', 3, 1],
    );
  });

  it('pages back, and claims no gap before it has reached the start', async () => {
    const history = new History(
      fakeSession(
        'live',
        Array.from({ length: 150 }, (_, index) => event(index + 5)),
      ) as never,
      { sessionId: '' },
    );
    assert.deepEqual([(await history.read()).hasOlder, (await outline(history)).at(-1)], [true, 55]);
    history.showOlder();
    assert.deepEqual([(await history.read()).hasOlder, (await outline(history)).at(-1)], [false, 'dropped']);
  });

  it('says why an event was dropped', () => {
    const why = (more) => eventRow(state, event(1, more)).description;
    assert.equal(why({ fate: 'filtered', filter: 'generation' }), 'dropped by filter generation');
    assert.equal(why({ fate: 'unmapped' }), 'dropped: mapped to no primary');
    assert.equal(why({ primaries: ['east/shop'] }), 'for east/shop');
  });

  it("leads from a reconcile to its primary's page, and from a cause to the diff of that very event", async () => {
    const changed = (seq: number) => event(seq, { changes: [{ path: `/data/field${seq}` }] });
    const session = { ...fakeSession('live', [changed(1), changed(2), changed(3)]), state };
    const causes = [
      { kind: 'event', source: 's', key: 'east/a', action: 'update', resourceVersion: '2' },
      { kind: 'retry' },
    ];
    const row = reconcileRow(session as never, reconcile(4, { outcome: 'failed', attempt: 2, causes }));
    assert.deepEqual(
      [row.description, row.action.command],
      ['failed in 1.5 s · retry 2', 'cacheglass.showPrimary'],
    );
    assert.deepEqual(
      (await row.children(1)).map(({ label, action }) => [label, action?.argument.seq]),
      [
        ['Cause: ConfigMap east/a updated', 2],
        ['Cause: A retry', undefined],
      ],
    );
  });

  it('makes the two sides of a diff', () => {
    assert.equal(fieldName('/metadata/labels/app.example~1name'), 'metadata.labels["app.example/name"]');
    const changes = [
      { path: '/spec/ports/0/name', before: null, after: 'yes' },
      { path: '/data/new', after: { a: 1 } },
    ];
    assert.deepEqual(parse(sideOf(changes, 'before')), { 'spec.ports[0].name': null });
    assert.deepEqual(parse(sideOf(changes, 'after'), { version: '1.1' }), {
      'spec.ports[0].name': 'yes',
      'data.new': { a: 1 },
    });
    assert.equal(describeChange({ path: '/data/a' }), 'values not kept');
    assert.notEqual(sideOf([{ path: '/a' }], 'before'), sideOf([{ path: '/a' }], 'after'));
  });
});

describe('the report', () => {
  it('has versions, wiring and findings, and shows markup in any of them as text', () => {
    const controller = {
      name: MARKUP,
      phases: { idle: 2 },
      inputs: [{ source: 's', role: 'secondary', mapper: { kind: 'owner', ownerKind: 'Shop' } }],
      workflows: [{ id: 'm', nodes: [node(MARKUP)] }],
    };
    const report = reportOf(
      { name: `\`\n# ${MARKUP}`, probe: { version: '0.1.0' }, process: { runtime: 'Java 21' } } as never,
      {
        ...(state as object),
        server: 'https://private.example',
        framework: { name: 'josdk', version: '5.5.0' },
        controllers: [controller],
      } as never,
      [{ rule: 'create-conflict', severity: 'error', evidence: 'live', message: `\n\`\`\`\n${MARKUP}` }],
    );
    const html = new MarkdownIt({ html: true }).render(report);
    assert.doesNotMatch(html, /<img|<a |<h1|<strong>b|private\.example/);
    assert.equal(html.match(/<td>/g).length, 6);
    for (const part of ['josdk 5.5.0', 'create-conflict', 'owner, Shop', 'language-mermaid'])
      assert.ok(html.includes(part), part);
  });
});
