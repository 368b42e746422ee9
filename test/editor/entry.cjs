/* eslint-disable @typescript-eslint/no-require-imports -- The extension host loads this file as it is. */
require('tsx/cjs');
module.exports = require('./suite.ts');
