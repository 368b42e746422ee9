import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { filesUnder } from '../../../dev/tools';
import { packageFile } from '../../../src/package-files';
import { HistoryEntry } from '../../../src/protocol/history';
import { jsonSchemas } from '../../../src/protocol/json-schemas';
import { Primary } from '../../../src/protocol/primaries';
import { routes } from '../../../src/protocol/routes';
import { Info } from '../../../src/protocol/state';

describe('the protocol', () => {
  it("reads a later probe's fields, values and entries", () => {
    const primary = { controller: 'c', key: 'k', cached: true };
    assert.deepEqual(Primary.parse({ ...primary, phase: 'dozing', mood: 1 }), {
      ...primary,
      phase: 'unknown',
    });
    assert.deepEqual(HistoryEntry.parse({ type: 'election', seq: 1, at: 2 }), {
      type: 'other',
      seq: 1,
      at: 2,
    });
  });

  it('refuses a malformed entry of a type that it knows', () => {
    assert.equal(HistoryEntry.safeParse({ type: 'event', seq: 1, at: 2 }).success, false);
  });

  it('exports a JSON Schema that leaves objects open to new fields', () => {
    const { $defs } = jsonSchemas['protocol.schema.json'];
    assert.deepEqual($defs['objects.answer']?.required, ['total', 'items']);
    assert.doesNotMatch(JSON.stringify($defs), /"additionalProperties":false|"\$ref"/);
  });
});

describe('docs/protocol.md', () => {
  const page = readFileSync(packageFile('docs', 'protocol.md'), 'utf8');
  const agent = filesUnder(packageFile('probes', 'jvm', 'src', 'main'))
    .map((file) => readFileSync(file, 'utf8'))
    .join()
    .replaceAll(/"\s+\+ "/g, '');

  /** The rows of the table under a heading, each cell as its code spans. */
  function table(heading: string): string[][][] {
    const section = page.split(`# ${heading}\n`)[1]!.split('\n#')[0]!;
    const rows = section
      .split('\n')
      .filter((line) => line.startsWith('|'))
      .slice(2);
    return rows.map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => [...cell.matchAll(/`(.+?)`/g)].map((span) => span[1]!)),
    );
  }
  const found = (pattern: RegExp) => [...agent.matchAll(pattern)].map((match) => match[1]!);

  it('has every route, with all its parameters', () => {
    assert.deepEqual(
      table('Routes').map(([route, parameters]) => [route![0], parameters]),
      [
        ...Object.entries(routes).map(([name, { query }]) => [`/v1/${name}`, Object.keys(query.shape)]),
        ['/v1/events', []],
      ],
    );
  });

  it('has every capability', () => {
    const named = table('Capabilities').map(([name]) => name![0]);
    assert.equal(Info.shape.capabilities.description, `Of: ${named.join(', ')}.`);
  });

  it('has every error code and environment variable of the Java agent', () => {
    assert.deepEqual(
      new Set(table('Refusals').flatMap((row) => row[1])),
      new Set(found(/new Refusal\(\s*\d+,\s*"(.+?)"/g)),
    );
    assert.deepEqual(
      new Set(table('The Java agent').flatMap((row) => row[1])),
      new Set(found(/"(CACHEGLASS_\w+)"/g)),
    );
  });

  it('quotes messages that the agent has', () => {
    const parts = table('Messages').flatMap(([message]) => message![0]!.split(' … '));
    assert.deepEqual(
      parts.filter((part) => !agent.includes(part)),
      [],
    );
  });
});
