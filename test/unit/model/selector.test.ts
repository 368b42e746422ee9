import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  describeSelector,
  formatRequirement,
  matchesFields,
  matchesLabels,
  parseFieldSelector,
  parseLabelSelector,
  unmetRequirements,
} from '../../../src/model/selector';
import { fieldSelectorText, labelSelectorText, someLabels, validLabelSelector } from '../../bed/selectors';
import fields from '../../fixtures/selectors/fields.json';
import labels from '../../fixtures/selectors/labels.json';

function parsed(text, parse = parseLabelSelector) {
  const result = parse(text);
  assert.ok(result.ok, `${JSON.stringify(text)} was refused`);
  return result.selector;
}

const names = (objects) => objects.map((object) => object.metadata.name).sort();

describe('selectors', () => {
  it('agrees with every recorded answer to a label selector', () => {
    for (const { selector, valid, matched } of labels.cases) {
      assert.equal(parseLabelSelector(selector).ok, valid, JSON.stringify(selector));
      if (!valid) continue;
      const selected = labels.fixtures.filter((each) =>
        matchesLabels(parsed(selector), each.metadata.labels),
      );
      assert.deepEqual(names(selected), matched, selector);
    }
  });

  it('agrees with every recorded answer to a field selector', () => {
    for (const { resource, selector, valid, matched, error } of fields.cases) {
      const unsupportedField = /not supported|not a known field/.test(error ?? '');
      assert.equal(parseFieldSelector(selector).ok, valid || unsupportedField, JSON.stringify(selector));
      if (!valid) continue;
      const objects = fields.fixtures.filter((each) => each.resource === resource).map((each) => each.object);
      const selected = objects.filter((each) => matchesFields(parsed(selector, parseFieldSelector), each));
      assert.deepEqual(names(selected), matched, selector);
    }
  });

  for (const [marked, message, parse = parseLabelSelector] of [
    ['app«:»web', /key=value/],
    ['app=web«;»env', /Join requirements with ","/],
    ['app=web «or» app=db', /key in \(a,b\)/],
    ['app=web«,»', /Expected a label key after ","/],
    ['app in (web,«db»', /Expected "," or "\)" after "db"/],
    ['app in «web»', /Expected "\("/],
    ['!app«=»web', /app!=value/],
    ['n>«=»5', /no ">="/],
    ['n>«-1»', /whole number/],
    ['«E»xample.com/app', /lower-case domain/],
    ['a/b«/»c', /only one/],
    ['app=web«-»', /begin and end/],
    ['app=we«😀»b', /may not hold "😀"/],
    ['app=we«\u200b»b', /U\+200B/],
    [`app=${'a'.repeat(63)}«bb»`, /63 characters, and this one has 65/],
    ['type=a,«status.phase in (Running)»', /compares nothing/, parseFieldSelector],
    ['type=a«=»b', /must be written/, parseFieldSelector],
    ['type=a«\\b»', /only before/, parseFieldSelector],
  ]) {
    it(`points at ${marked}`, () => {
      const { error } = parse(marked.replace(/[«»]/g, ''));
      const offset = marked.indexOf('«');
      assert.deepEqual([error.offset, error.length], [offset, marked.indexOf('»') - offset - 1]);
      assert.match(error.message, message);
    });
  }

  it('says in words what is selected', () => {
    assert.equal(describeSelector(parsed(' ')), 'every object');
    assert.equal(
      describeSelector(parsed('app in (web,),env notin (a,b),!x,n>3')),
      'objects where label "app" is "web" or empty, and label "env" is absent or is neither "a" nor "b", ' +
        'and label "x" is absent, and label "n" is a whole number above 3',
    );
    assert.equal(
      describeSelector(parsed('type!=Opaque', parseFieldSelector)),
      'objects where field "type" is not "Opaque"',
    );
  });

  it('answers any text, with an error that lies inside it', () => {
    const text = fc.oneof(labelSelectorText, fieldSelectorText, fc.string({ unit: 'binary' }));
    const property = fc.property(
      text,
      fc.constantFrom(parseLabelSelector, parseFieldSelector),
      (each, parse) => {
        const { ok, error } = parse(each);
        return ok || (error.offset >= 0 && error.length > 0 && error.offset + error.length <= each.length);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it('finds unmet exactly the requirements that fail alone, as written or as formatted', () => {
    const property = fc.property(validLabelSelector, someLabels, (text, set) => {
      const selector = parsed(text);
      const failing = (show) =>
        selector.requirements.filter((each) => !matchesLabels(parsed(show(each)), set));
      const unmet = unmetRequirements(selector, set);
      assert.deepEqual(failing(formatRequirement), unmet);
      assert.deepEqual(
        failing(({ offset, length }) => text.slice(offset, offset + length)),
        unmet,
      );
      assert.equal(matchesLabels(selector, set), unmet.length === 0);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
