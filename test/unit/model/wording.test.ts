import assert from 'node:assert/strict';
import { quote } from '../../../src/model/wording';

describe("someone else's message in a finding", () => {
  it('is quoted on one line, without its full stop', () => {
    assert.equal(quote('The theme\n  is missing.'), '"The theme is missing"');
  });

  it('keeps its own quotes, inside others', () => {
    assert.equal(quote('secrets "shop" already exists'), '“secrets "shop" already exists”');
  });
});
