import * as z from 'zod';
import { discover } from '../live/discovery';
import { listOperatorJvms } from '../live/jvm';

export const PsResult = z.object({
  operators: z.array(
    z.object({
      pid: z.number().int(),
      name: z.string(),
      probe: z.boolean(),
      url: z.string().nullable().describe('Null without a probe.'),
      cwd: z.string().optional(),
    }),
  ),
});
export type PsResult = z.infer<typeof PsResult>;

/** The local operators, with a probe or without one. */
export async function ps(): Promise<PsResult> {
  const [probed, jvms] = await Promise.all([discover(), listOperatorJvms()]);
  return {
    operators: [
      ...probed.map(({ pid, name, url, cwd }) => ({ pid, name, probe: true, url, cwd })),
      ...jvms
        .filter((jvm) => !probed.some(({ pid }) => pid === jvm.pid))
        .map(({ pid, name, cwd }) => ({ pid, name, probe: false, url: null, cwd })),
    ],
  };
}
