import fc from 'fast-check';
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { diagnoseLog, diagnoseLogs } from '../../../src/rules/engine/log';
import {
  cleanupStack,
  diagnose,
  exhausted,
  exists,
  failing,
  klog,
  logged,
  noSource,
  started,
} from './samples';

const FORBIDDEN = String.raw`"Unhandled Error" err="Failed to watch *v1.Secret: failed to list *v1.Secret: secrets is forbidden: User \"system:serviceaccount:ops:op\" cannot list resource \"secrets\" in API group \"\" at the cluster scope" logger="UnhandledError"`;
const LOGS = {
  java: [
    started('4.6.1'),
    logged('ERROR', failing('east/shop')),
    exists('front'),
    '\tat shop.ShopReconciler.reconcile(ShopReconciler.java:38)',
    logged('ERROR', failing('east/gone')),
    noSource,
    ...cleanupStack,
    exhausted('east/shop'),
  ],
  go: [
    klog('Starting', '10:00:00', 'I'),
    klog(FORBIDDEN),
    klog(FORBIDDEN.replaceAll('ecret', 'ervicemonitor'), '10:00:05'),
    klog('Done', '10:00:06', 'I'),
  ],
};

const gist = ({ findings }) =>
  findings.map(({ rule, message, subject, count }) => ({ rule, message, subject, count }));
const cell = (text: string) => `"${text.replaceAll('"', '""')}"`;
const cutAt = (width: number) => (line: string) => line.match(new RegExp(`.{1,${width}}`, 'g'))!;
const wordsAt = (width: number) => (line: string) =>
  line.startsWith('\t') ? [line] : line.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'g'))!;

for (const [language, lines] of Object.entries(LOGS)) {
  describe(`a ${language} log gives what the plain one gives`, () => {
    const text = `${lines.join('\n')}\n`;
    const records = text.trimEnd().split(/\n(?=2026|[IE]0302)/);
    const utf16 = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    let plain;
    before(async () => assert.notDeepEqual((plain = gist(await diagnose(text))), []));

    for (const [form, saved] of Object.entries({
      gzip: gzipSync(text),
      'UTF-16': utf16,
      'UTF-16, big-endian': Buffer.from(utf16).swap16(),
      'UTF-16 in gzip': gzipSync(utf16),
      'UTF-8 with a byte order mark': `\uFEFF${text}`,
      'CSV with a row for each line': [
        '@timestamp,@message',
        ...lines.map((line) => `2026-03-02 10:00:01.120,${cell(line)}`),
      ].join('\n'),
      'CSV with a row for each record, semicolons and a title': [
        'Exported logs',
        '"Date";"Content";"Pod"',
        ...records.map((record) => `today;${cell(record)};a`),
      ].join('\r\n'),
    })) {
      it(`as ${form}, however its bytes arrive`, async () => {
        assert.deepEqual(gist(await diagnose(saved)), plain);
        const bytes = Array.from(Buffer.from(saved), (byte) => Uint8Array.of(byte));
        assert.deepEqual(gist(await diagnoseLog(bytes, 'a.log')), plain);
      });
    }

    for (const [form, wrap] of Object.entries({
      'cut at any width': cutAt,
      'wrapped between words': wordsAt,
    })) {
      it(`when ${form}`, () =>
        fc.assert(
          fc.asyncProperty(fc.integer({ min: 72, max: 160 }), async (width) =>
            assert.deepEqual(gist(await diagnose(lines.flatMap(wrap(width)).join('\n'))), plain),
          ),
          { seed: 17, numRuns: 60 },
        ));
    }

    it('in several files, each finding in its own', async () => {
      const diagnosis = await diagnoseLogs(
        records.map((record, index) => ({ file: `${index}`, open: () => [record] })),
      );
      assert.deepEqual(gist(diagnosis), plain);
      const { file, range } = diagnosis.findings[0].location;
      assert.deepEqual([file, range.start.line], ['1', language === 'java' ? 1 : 0]);
    });
  });
}
