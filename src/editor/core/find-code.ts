import { messageOf } from '../../model/errors';
import type { Subject } from '../../model/finding';
import type { Location } from '../../model/location';
import type { Host } from './host';

/** The declaration of something in a running operator, if its source is in the workspace. */
export async function locateSubject(host: Host, subject: Subject): Promise<Location | undefined> {
  return host.sourceCode.current?.locate(subject).catch((error: unknown) => {
    host.log.warn(`The source could not be searched: ${messageOf(error)}`);
    return undefined;
  });
}
