/* eslint-disable @typescript-eslint/no-require-imports -- The extension host loads this file as it is. */
const path = require('node:path');

const loadPlain = require.extensions['.js'];
require('tsx/cjs');
const loadTransformed = require.extensions['.js'];
const dist = path.join(__dirname, '..', '..', 'dist');
// The bundles must run as they ship, without passing through tsx.
require.extensions['.js'] = (module, file) =>
  (file.startsWith(dist) ? loadPlain : loadTransformed)(module, file);

module.exports = require('./suite.ts');
