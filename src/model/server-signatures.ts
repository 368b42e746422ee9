// What the API server and the way to it say, whichever framework passes it on.
import {
  ANY_NAME,
  END_OF_LINE,
  NAME,
  NUMBER,
  oneOf,
  optional,
  type Signature,
  signature,
  wordOf,
} from './signature';

/** User, verb, resource, API group, and namespace unless at cluster scope. */
export const FORBIDDEN = signature`User "${NAME}" cannot ${NAME} resource "${NAME}" in API group "${ANY_NAME}"${optional(signature` in the namespace "${NAME}"`)}`;
export const ALREADY_EXISTS = signature`"${NAME}" already exists`;
export const NOT_FOUND = signature`"${NAME}" not found`;
export const MODIFIED = signature`the object has been modified`;
/** The version asked for, and the server's own. */
export const TOO_LARGE_VERSION = signature`${oneOf('Too', 'too')} large resource version${optional(signature`: ${NUMBER}, current: ${NUMBER}`)}`;
export const TOO_OLD_VERSION = signature`too old resource version`;
export const UNKNOWN_FIELD = signature`unknown field "${ANY_NAME}"`;
export const UNREACHABLE = signature`${oneOf(
  signature`${oneOf('Connection', 'connection')} ${oneOf('refused', 'reset')}`,
  'i/o timeout',
  signature`${oneOf(' ', ':')}EOF${END_OF_LINE}`,
)}`;
/** fabric8's words before the URL of a request that failed. */
export const FAILED_REQUEST = signature`Failure executing: ${wordOf('GET', 'POST', 'PUT', 'PATCH', 'DELETE')} at`;

export const serverSignatures: readonly Signature[] = [
  FORBIDDEN,
  ALREADY_EXISTS,
  NOT_FOUND,
  MODIFIED,
  TOO_LARGE_VERSION,
  TOO_OLD_VERSION,
  UNKNOWN_FIELD,
  UNREACHABLE,
];
