import * as z from 'zod';
import { ErrorBody, PROTOCOL_VERSION } from './common';
import { Announcement, Changed, routes } from './routes';

const messages: Record<string, z.ZodType> = {
  ...Object.fromEntries(
    Object.entries(routes).flatMap(([name, { query, answer }]): [string, z.ZodType][] => [
      [`${name}.query`, query],
      [`${name}.answer`, answer],
    ]),
  ),
  changed: Changed,
  announcement: Announcement,
  error: ErrorBody,
};

export const jsonSchemas = {
  'protocol.schema.json': {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: `Cacheglass debug protocol, version ${PROTOCOL_VERSION}`,
    $defs: Object.fromEntries(
      Object.entries(messages).map(([name, schema]) => [
        name,
        // The input side is what a probe may send: it leaves objects open to new fields.
        { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined },
      ]),
    ),
  },
};
