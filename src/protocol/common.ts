import * as z from 'zod';

export const PROTOCOL_VERSION = 1;

/** An enumeration that a later probe may extend: a value that this client does not know reads as `unknown`. */
export function openEnum<const T extends string>(...values: T[]): z.ZodType<T | 'unknown'> {
  const known: z.ZodType<T | 'unknown'> = z.enum([...values, 'unknown']);
  return known.catch('unknown');
}

export const Time = z.number().describe("Milliseconds since the epoch, on the operator's clock.");
export const Count = z.number().int().nonnegative();
export const Key = z.string().describe('`namespace/name`, or `name` for an object without a namespace.');

export const ResourceType = z.object({
  kind: z.string().describe('For an external resource, the simple name of its class.'),
  group: z.string().optional().describe('Empty for the core group; absent for an external resource.'),
  version: z.string().optional(),
  plural: z.string().optional(),
  namespaced: z.boolean().optional(),
  className: z.string().optional(),
  form: openEnum('typed', 'unstructured', 'metadata').optional(),
});
export type ResourceType = z.infer<typeof ResourceType>;

export const CodeRef = z
  .object({
    className: z.string().optional().describe('A binary Java class name, or `import/path.Type` in Go.'),
    function: z.string().optional(),
    file: z.string().optional().describe('As the runtime knows it: a bare file name or a build-time path.'),
    line: z.number().int().optional(),
  })
  .describe("A place in the operator's code.");
export type CodeRef = z.infer<typeof CodeRef>;

const Thrown = z.object({
  type: z.string(),
  message: z.string().optional(),
  code: z.number().int().optional().describe('The HTTP status, when the API server refused.'),
  reason: z.string().optional().describe("The reason in the server's Status, such as `AlreadyExists`."),
  resource: z.string().optional().describe("The plural or the kind in the Status's details."),
  fields: z.array(z.string()).optional().describe('The paths of the fields that the server refused.'),
  panic: z.boolean().optional().describe("It is a panic, and `message` holds the panic's value."),
  frames: z
    .array(CodeRef)
    .optional()
    .describe("Innermost first: the top of the stack, and the first frames below it that are no library's."),
  withheld: z
    .boolean()
    .optional()
    .describe(
      'A client left the free text out. `message` then holds only the structured facts and what a known signature matched.',
    ),
});

export const Failure = Thrown.extend({ causes: z.array(Thrown).optional().describe('Outermost first.') });
export type Failure = z.infer<typeof Failure>;

export const Unavailable = z
  .array(z.object({ what: z.string(), reason: z.string() }))
  .describe('Parts that the probe could not read. They are absent, never empty.');
export type Unavailable = z.infer<typeof Unavailable>;

export const Owner = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  name: z.string(),
  uid: z.string(),
  controller: z.boolean().optional(),
});
export type Owner = z.infer<typeof Owner>;

export const ErrorBody = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
