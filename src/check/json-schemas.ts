import { ruleTitles } from '../rules';
import { levels } from './config-names';

export const jsonSchemas = {
  'config.schema.json': {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Cacheglass configuration',
    type: 'object',
    allowComments: true,
    allowTrailingCommas: true,
    additionalProperties: false,
    properties: {
      $schema: { type: 'string' },
      rules: {
        description: 'The level of each rule. Errors and warnings make the command line exit with 1.',
        type: 'object',
        additionalProperties: false,
        properties: Object.fromEntries(
          Object.entries(ruleTitles).map(([id, title]) => [id, { description: `${title}.`, enum: levels }]),
        ),
      },
      exclude: {
        description: 'Files in which nothing is reported, as .gitignore patterns relative to this file.',
        type: 'array',
        items: { type: 'string' },
      },
    },
  },
};
