import type { Caller } from '../app/target';
import { remark } from './output';

/** The user of a command, as the use cases see them. */
export const terminal: Caller = { remark };
