import fc from 'fast-check';

const keys = ['app', 'env', 'n', 'in', 'notin', 'example.com/app', 'constructor', 'missing'];
const values = ['web', 'db', 'prod', '1', '5', '007', 'in', ''];
const symbols = ['=', '==', '!=', '!', ',', ',', '(', ')', '>', '<', ' ', ' in ', ' notin '];
const oddities = ['-', '.', '_', '/', ':', 'A', 'é', '😀', '\0', '\t', '\n', '\\', '+1', 'a'.repeat(60)];

const key = fc.constantFrom(...keys);
const value = fc.constantFrom(...values);

const requirement = fc.oneof(
  fc.tuple(fc.constantFrom('', '!'), key),
  fc.tuple(key, fc.constantFrom('=', '==', '!=', ' = '), value),
  fc.tuple(key, fc.constantFrom('>', '<'), fc.constantFrom('0', '5', '9223372036854775807')),
  fc.tuple(
    key,
    fc.constantFrom(' in ', ' notin'),
    fc.uniqueArray(value, { maxLength: 3 }).map((set) => `(${set.join(',')})`),
  ),
);

export const validLabelSelector = fc
  .array(requirement, { maxLength: 3 })
  .map((requirements) => requirements.map((parts) => parts.join('')).join(','));

export const someLabels = fc.dictionary(key, value);

const scrap = fc.constantFrom(...keys, ...values, ...symbols, ...symbols, ...oddities);

/** Valid selectors, valid ones with one slip, and heaps of tokens. */
export const labelSelectorText = fc.oneof(
  validLabelSelector,
  fc
    .tuple(validLabelSelector, fc.nat(), fc.nat(2), scrap)
    .map(([text, at, cut, added]) => [...text].toSpliced(at % (text.length + 1), cut, added).join('')),
  fc.array(scrap, { maxLength: 7 }).map((parts) => parts.join('')),
);

const fieldScrap = fc.constantFrom('a', 'b', '=', '!', ',', '\\', '\\,', '\\=', '\\\\', ' ', 'é');

/** Field selectors on a Secret's name and type, many of them malformed. */
export const fieldSelectorText = fc
  .array(
    fc.tuple(
      fc.constantFrom('type', 'type', 'metadata.name', ''),
      fc.constantFrom('=', '==', '!=', ''),
      fc.array(fieldScrap, { maxLength: 3 }).map((parts) => parts.join('')),
    ),
    { maxLength: 2 },
  )
  .map((terms) => terms.map((parts) => parts.join('')).join(','));
