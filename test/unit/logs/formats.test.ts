import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LineSplitter, MAX_LINE_LENGTH } from '../../../src/logs/lines';
import { caveatsOf, diagnoseLog } from '../../../src/rules/engine/log';
import {
  cached,
  cleanupStack,
  creating,
  diagnose,
  exhausted,
  exists,
  failing,
  klog,
  logged,
  lookup,
  modified,
  noSource,
  rulesIn,
  started,
  tooLarge,
} from './samples';

const message = failing('east/shop');
const stack = [noSource, ...cleanupStack].join('\n');
const [type, detail] = noSource.split(/: (.*)/);
const frames = cleanupStack.map((line) => /at (.*)\.(\w+)\(/.exec(line).slice(1));
const iso = (minute: number) => `2026-03-02T10:0${minute}:00.120Z`;
const json = JSON.stringify;

/** Each writes one failed cleanup, which takes the message, the exception, the stack and the time to report. */
const layouts: Record<string, (minute: number) => string> = {
  logback: (m) => `10:0${m}:00.120 [worker-1] ERROR i.j.o.p.e.EventProcessor -- ${message}\n${stack}`,
  'Spring Boot': (m) =>
    `2026-03-02T10:0${m}:00.120+01:00 ERROR 1 --- [worker-1] i.j.o.EventProcessor : ${message}\n${stack}`,
  log4j: (m) => `2026-03-02 10:0${m}:00,120 i.j.o.EventProcessor [ERROR] ${message}\n${stack}`,
  'log4j, level first': (m) =>
    `[ERROR] 2026-03-02 10:0${m}:00.120 [worker-1] EventProcessor - ${message}\n${stack}`,
  Quarkus: (m) =>
    `2026-03-02 10:0${m}:00,120 ERROR [io.jav.ope.EventProcessor] (worker-1) ${message}: ${stack}`,
  'Logstash JSON': (m) => json({ '@timestamp': iso(m), message, stack_trace: stack }),
  'ECS JSON': (m) => json({ '@timestamp': iso(m), message, 'error.stack_trace': stack }),
  'logback JSON': (m) =>
    json({
      timestamp: Date.parse(iso(m)),
      message: 'Failed: {}',
      arguments: [message],
      throwable: {
        className: type,
        message: detail,
        stepArray: frames.map(([className, methodName]) => ({ className, methodName })),
      },
    }),
  'log4j JSON': (m) =>
    json({
      instant: { epochSecond: 1772445600 + m * 60 },
      message,
      thrown: {
        name: 'x.OperatorException',
        cause: {
          name: type,
          message: detail,
          extendedStackTrace: frames.map(([c, method]) => ({ class: c, method, line: 3 })),
        },
      },
    }),
  'Quarkus JSON': (m) =>
    json({
      timestamp: iso(m),
      message,
      exception: {
        exceptionType: 'x.OperatorException',
        causedBy: {
          exception: {
            exceptionType: type,
            message: detail,
            frames: frames.map(([c, method]) => ({ class: c, method })),
          },
        },
      },
    }),
};

const eachLine = (change: (line: string) => string) => (text: string) =>
  text.split('\n').map(change).join('\n');
const stamped = (text: string, m: number, middle = '') =>
  eachLine((line) => `2026-03-02T10:0${m}:00.120000000Z ${middle}${line}`)(text);
const carriers: Record<string, (text: string, minute: number) => string> = {
  bare: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  colours: eachLine((line) => `\x1b[31m${line.replace('ERROR', '\x1b[1;38;5;9mERROR\x1b[0m')}\x1b[0m`),
  'kubectl --timestamps': (text, m) => stamped(text, m),
  'kubectl --prefix --timestamps': (text, m) =>
    eachLine((line) => `[pod/shop-0/operator] ${line}`)(stamped(text, m)),
  stern: eachLine((line) => `shop-7d9c6b5f4-x2x9k operator ${line}`),
  Compose: eachLine((line) => `shop-1  | ${line}`),
  CRI: (text, m) => stamped(text, m, 'stdout F '),
  Docker: (text, m) => eachLine((line) => json({ log: `${line}\n`, stream: 'stdout', time: iso(m) }))(text),
  'a quoted issue': (text) =>
    `It failed like this:\n\n\`\`\`\n${eachLine((line) => `> ${line}`)(text)}\n\`\`\`\n\nAny idea?`,
};

describe('log formats', () => {
  for (const [layout, write] of Object.entries(layouts)) {
    it(`reads ${layout} however it was carried`, async () => {
      for (const [carrier, carry] of Object.entries(carriers)) {
        const { findings } = await diagnose(`\uFEFF${carry(write(0), 0)}\n${carry(write(3), 3)}\n`);
        const got = findings.map(({ rule, count, subject, message }) => [
          rule,
          count,
          subject.primaries,
          /in 3 min/.test(message),
        ]);
        assert.deepEqual(got, [['activation-breaks-cleanup', 2, ['east/shop'], true]], carrier);
      }
    });
  }

  const failure = `failed to list *v1.Crate: ${tooLarge(900)}`;
  const goLayouts: Record<string, (minute: number) => string> = {
    klog: (m) => klog(`Failed to watch *v1.Crate: ${failure}`, `10:0${m}:00`),
    'structured klog': (m) => klog(`"Failed to watch" err=${json(failure)} type="*v1.Crate"`, `10:0${m}:00`),
    'klog JSON': (m) => json({ ts: Date.parse(iso(m)) + 0.25, msg: 'Failed to watch', err: failure }),
    'zap JSON': (m) =>
      json({ level: 'error', ts: 1772445600.5 + m * 60, msg: 'Failed to watch', error: failure }),
    'zap console': (m) => `${iso(m)}\tERROR\tcache\tFailed to watch\t${json({ error: failure })}`,
    'zap console with epoch times': (m) =>
      `${(1772445600.5 + m * 60).toExponential().replace('+9', '+09')}\tERROR\t${failure}`,
  };
  for (const [layout, write] of Object.entries(goLayouts)) {
    it(`reads ${layout}`, async () => {
      const { findings } = await diagnose(`${write(0)}\n${write(3)}`);
      assert.equal(findings.length, 1);
      assert.match(findings[0].message, /^The Crate informer.* 2 times in 3 min/);
    });
  }

  it("keeps a stack with its exception when another pod's lines cut in", async () => {
    const lines = layouts
      .logback(0)
      .split('\n')
      .flatMap((line) => [`[pod/a/c] ${line}`, `[pod/b/c] ${logged('INFO', 'Fine')}`]);
    assert.deepEqual(await rulesIn(...lines), ['activation-breaks-cleanup']);
  });

  it('names the cause when the file is a zip archive', () =>
    assert.rejects(diagnose('PK\x03\x04rest'), /zip archive/));

  it('says when nothing looks like a log, and when lines were cut', async () => {
    assert.deepEqual(caveatsOf(await diagnose(logged('INFO', 'Fine'))), []);
    assert.match(caveatsOf(await diagnose('')).join(), /empty/);
    assert.match(caveatsOf(await diagnose('Dear diary')).join(), /known log format/);
    const long = await diagnose(`${logged('INFO', 'x'.repeat(MAX_LINE_LENGTH))}\n${exists('a')}`);
    assert.match(caveatsOf(long).join(), /1 in all/);
    assert.equal(long.findings[0].location.range.start.line, 1);
  });
});

describe('any log', () => {
  const seeded = { seed: 6, numRuns: 200 };
  const known = [
    started('4.6.1'),
    lookup('shop'),
    lookup('shop', 'east/a', 'east/b'),
    cached('east/a'),
    creating('a', 'shop'),
    exists('a'),
    modified('a'),
    exhausted('shop'),
    ...Object.values(layouts).map((write) => write(0)),
  ];
  const damaged = fc
    .tuple(fc.constantFrom(...known), fc.nat(400), fc.nat(20), fc.string({ unit: 'binary', maxLength: 4 }))
    .map(([line, at, cut, text]) => line.slice(0, at) + text + line.slice(at + cut));
  const field = fc.constantFrom(
    'message',
    'ts',
    'exception',
    'thrown',
    'log',
    'arguments',
    'instant',
    'error',
  );
  const oddJson = fc
    .dictionary(field, fc.jsonValue({ maxDepth: 3 }))
    .map((value) => json({ msg: noSource, ...value }));
  const log = fc
    .array(fc.oneof(fc.constantFrom(...known), damaged, oddJson), { maxLength: 20 })
    .map((lines) => `x\n${lines.join('\n')}`);

  it('gives findings on its own lines, free of control characters, wherever its bytes are split', () =>
    fc.assert(
      fc.asyncProperty(log, fc.integer({ min: 1, max: 97 }), async (text, size) => {
        const bytes = Buffer.from(text);
        const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
          bytes.subarray(i * size, (i + 1) * size),
        );
        const whole = await diagnose(bytes);
        assert.deepEqual(await diagnoseLog(pieces, '/logs/operator.log'), whole);
        const lines = bytes.toString().split(/\r\n?|\n/);
        for (const {
          location: { range },
          message,
        } of whole.findings) {
          assert.equal(range.end.character, lines[range.end.line].length);
          assert.doesNotMatch(message, /\p{Cc}|undefined/u);
        }
      }),
      seeded,
    ));

  it('is cut into the lines that an editor shows', () =>
    fc.assert(
      fc.property(fc.array(fc.string({ unit: fc.constantFrom('a', '\r', '\n') })), (pieces) => {
        const lines: string[] = [];
        const splitter = new LineSplitter({ add: (line) => lines.push(line), end() {} });
        for (const piece of [...pieces, 'z']) splitter.write(piece);
        splitter.end();
        assert.deepEqual(lines, `${pieces.join('')}z`.split(/\r\n?|\n/));
      }),
      seeded,
    ));

  it('ends, when its lines repeat the start of a pattern up to the limit', async () => {
    const starts = [
      'a',
      ' ',
      '\\',
      'a ',
      'User "',
      'Failure executing: POST at: /api/v1/',
      "ResourceID{name='",
      'already exists Reconciler error a',
      '{"log":',
      'io.fabric8:kubernetes-model-',
      'failed for x, will stop AException: ',
      '\x1b[',
    ];
    const lines = starts.map((start) => `${start.repeat(MAX_LINE_LENGTH / start.length - 40)} AnError`);
    assert.equal((await diagnose(['x', ...lines].join('\n'))).lines, starts.length + 1);
  });
});
