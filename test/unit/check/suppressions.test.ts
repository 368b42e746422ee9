import fc from 'fast-check';
import assert from 'node:assert/strict';
import { Suppressions } from '../../../src/check/suppressions';

const RULE = 'invalid-selector';

describe('suppression comments', () => {
  for (const [text, silenced] of [
    ['// cacheglass-ignore invalid-selector\nHERE', true],
    ['  // cacheglass-ignore unknown-index, invalid-selector -- why\r\n  HERE', true],
    ['// cacheglass-ignore invalid-selector: why\n// and more\nHERE', true],
    ['HERE /* cacheglass-ignore invalid-selector */', true],
    ['<!-- cacheglass-ignore invalid-selector-->\nHERE', true],
    ['# cacheglass-ignore invalid-selector\nHERE', true],
    ['// cacheglass-ignore invalid-selector\nx = """\n  a\n  HERE""";', true],
    ['// cacheglass-ignore unknown-index -- not invalid-selector\nHERE', false],
    ['// cacheglass-ignore invalid-selectors\nHERE', false],
    ['// cacheglass-ignore\nHERE', false],
    ['// cacheglass-ignore invalid-selector\nother();\nHERE', false],
    ['other(); // cacheglass-ignore invalid-selector\nHERE', false],
  ]) {
    it(`${silenced ? 'silence' : 'leave'} ${JSON.stringify(text)}`, () => {
      const line = text.split('\n').findIndex((each) => each.includes('HERE'));
      assert.equal(new Suppressions('/A.java', text).silences(RULE, line), silenced);
    });
  }

  it('writes a comment that works, and never inside a text block', () => {
    const statement = fc.constantFrom(
      ['a();'],
      ['\tb("\\"");'],
      ['// """'],
      ['  c("""', '  inside', '  inside""");'],
    );
    const property = fc.property(
      fc.array(statement, { minLength: 1 }),
      fc.nat(),
      fc.constantFrom('\n', '\r\n'),
      (statements, pick, lineBreak) => {
        const lines = [...statements.flat(), 'end'];
        const line = pick % lines.length;
        const { range, newText } = new Suppressions('/A.java', lines.join(lineBreak)).add(RULE, line);
        const at = range.start.line;
        assert.doesNotMatch(lines[at], /inside/);
        assert.equal(newText, `${/^\s*/.exec(lines[at])[0]}// cacheglass-ignore ${RULE}${lineBreak}`);
        const edited = lines.with(at, newText + lines[at]).join(lineBreak);
        assert.ok(new Suppressions('/A.java', edited).silences(RULE, line + 1));
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it("uses each file's own kind of comment", () => {
    const comments = ['pom.xml', 'libs.versions.toml', 'a.json'].map(
      (name) => new Suppressions(name, 'x').add(RULE, 0)?.newText,
    );
    assert.deepEqual(comments, [
      `<!-- cacheglass-ignore ${RULE} -->\n`,
      `# cacheglass-ignore ${RULE}\n`,
      undefined,
    ]);
  });
});
