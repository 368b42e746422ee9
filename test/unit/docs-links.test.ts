import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { filesUnder } from '../../dev/tools';
import { packageFile } from '../../src/package-files';

const withoutCode = (file: string) => readFileSync(file, 'utf8').replace(/^```[^]*?^```/gm, '');

function anchorsOf(file: string): string[] {
  const headings = [...withoutCode(file).matchAll(/^#+ (.*)$/gm)];
  return headings.map(([, text]) =>
    text!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe('the manual', () => {
  const pages = [
    packageFile('README.md'),
    ...filesUnder(packageFile('docs')).filter((file) => file.endsWith('.md')),
  ];

  it('has no link to a missing page or heading', () => {
    const dead = pages.flatMap((page) =>
      [
        ...withoutCode(page)
          .replace(/`[^`\n]*`/g, '')
          .matchAll(/\]\((?![a-z]+:)([^)#]*)(?:#([^)]*))?\)/g),
      ]
        .filter(([, file, anchor]) => {
          const target = file ? path.resolve(path.dirname(page), file) : page;
          return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
        })
        .map(([link]) => `${path.basename(page)} ${link}`),
    );
    assert.deepEqual(dead, []);
  });

  it('lists each page in the README', () => {
    const readme = readFileSync(pages[0]!, 'utf8');
    const topics = pages.filter((page) => path.dirname(page) === packageFile('docs'));
    assert.deepEqual(
      topics.filter((page) => !readme.includes(`(docs/${path.basename(page)})`)),
      [],
    );
  });
});
