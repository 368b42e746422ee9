import * as z from 'zod';
import { CodeRef, Count, Time } from './common';

export const RequestCount = z
  .object({
    verb: z.string().describe('As RBAC names it. A server-side apply that creates counts as `create` too.'),
    group: z.string(),
    plural: z.string(),
    subresource: z.string().optional(),
    namespace: z.string().optional().describe('Absent at cluster scope, and with `manyNamespaces`.'),
    manyNamespaces: z.boolean().optional().describe('It stands for the namespaces past the first 20.'),
    server: z.string().optional().describe("The URL of the API server, if not the state's."),
    count: Count,
    lastAt: Time,
    forbidden: z
      .object({
        count: Count,
        since: Time,
        name: z.string().optional(),
        user: z.string().optional(),
        byRole: z.boolean().describe('The authorizer refused, not admission or a quota.'),
        controller: z.string().optional(),
        primary: z.string().optional(),
        caller: CodeRef.optional(),
      })
      .optional()
      .describe('The requests that got 403 since the last that did not, with the particulars of the latest.'),
  })
  .describe('The requests of one kind that the operator has sent, in or outside a reconcile.');
export type RequestCount = z.infer<typeof RequestCount>;
