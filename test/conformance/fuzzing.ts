import fc from 'fast-check';
import assert from 'node:assert/strict';
import { ErrorBody } from '../../src/protocol/common';
import { routes } from '../../src/protocol/routes';
import { labelSelectorText } from '../bed/selectors';
import { rawRequest, rawSocket, requestText } from './raw';
import type { Bench } from './subject';

/** A probe's own parsers meet generated input. A 503 would mean that one of them threw. */
export function describeFuzzing(bench: Bench): void {
  it('answers any query in the protocol, or says what is wrong with it', async () => {
    const { indexes } = await bench.source(bench.maps);
    const fitting: Record<string, string[]> = {
      source: [bench.maps, bench.widgets],
      controller: [bench.controller],
      index: indexes.map(({ name }) => name),
      key: [bench.key('item-1'), bench.key('twin'), '/'],
      layer: ['store', 'temporary'],
      by: ['value', 'object'],
      type: ['event', 'reconcile', 'watch'],
      brief: ['true', 'false'],
      missing: ['true'],
      deleting: ['true'],
    };
    const odd = fc.oneof(
      fc.constantFrom('', '\0', '\t', '/', '-0', '+1', '1e3', '0x10', '٣', '9'.repeat(19), 'İ', '"\\'),
      fc.string({ unit: 'binary' }),
    );
    const brokenEscape = fc.constantFrom('%', '%f', '%ff', '%c0%80', '%ed%a0%80', '+', '=', ';');
    const valueOf = (name: string) => {
      const usual =
        name === 'labelSelector' ? labelSelectorText : fc.constantFrom(...(fitting[name] ?? ['0', '1', '7']));
      return fc.oneof(
        { weight: 12, arbitrary: usual.map(encodeURIComponent) },
        { weight: 3, arbitrary: odd.map(encodeURIComponent) },
        { weight: 1, arbitrary: brokenEscape },
      );
    };
    const requests = Object.entries(routes).map(([route, { query, answer }]) => {
      const parameters = Object.entries(query.shape as Record<string, { isOptional(): boolean }>);
      const requiredKeys = parameters.filter(([, type]) => !type.isOptional()).map(([name]) => name);
      return fc
        .record(Object.fromEntries(parameters.map(([name]) => [name, valueOf(name)])), { requiredKeys })
        .map((given) => Object.entries(given).map((pair) => pair.join('=')))
        .map((pairs) => [`/v1/${route}?${pairs.join('&')}`, (body: unknown) => answer.parse(body)] as const);
    });
    const seen = new Set<number>();
    const answered = fc.asyncProperty(fc.oneof(...requests), async ([target, parseAnswer]) => {
      const { status, body } = await rawRequest(bench.subject.announcement, target);
      assert.ok([200, 400, 404].includes(status), `${status} ${body}`);
      seen.add(status);
      (status === 200 ? parseAnswer : ErrorBody.parse)(JSON.parse(body));
    });
    await fc.assert(answered, { seed: 3, numRuns: 400 });
    assert.equal(seen.size, 3);
  });

  it('serves no damaged request that lacks the token, and is not put out by any', async () => {
    const { announcement } = bench.subject;
    const splice = fc.record({
      at: fc.nat(),
      length: fc.nat(6),
      text: fc.oneof(
        fc.constantFrom(...' :\r\n\0?%\xff', '\r\n', '\r\n\r\n', '\r\n '),
        fc.string({ maxLength: 3 }),
      ),
    });
    const damaged = fc.asyncProperty(
      fc.boolean(),
      fc.array(splice, { minLength: 1, maxLength: 4 }),
      async (authorised, splices) => {
        const token = authorised ? announcement.token : 'wrong';
        let request = requestText({ ...announcement, token }, '/v1/objects?limit=1');
        for (const { at, length, text } of splices) {
          const from = at % request.length;
          request = request.slice(0, from) + text + request.slice(from + length);
        }
        const socket = await rawSocket(announcement, Buffer.from(request, 'latin1'));
        let answer = '';
        socket.end().on('data', (bytes) => (answer += String(bytes)));
        await new Promise((resolve) => socket.on('close', resolve));
        assert.doesNotMatch(answer, authorised ? /HTTP\/1\.\d 50[03]/ : /HTTP\/1\.\d (200|50[03])/);
      },
    );
    await fc.assert(damaged, { seed: 4, numRuns: 300 });
    await bench.settled('past-the-damaged');
  });
}
