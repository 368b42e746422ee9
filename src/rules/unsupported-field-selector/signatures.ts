import { NAME, signature } from '../../model/signature';

/** The field. */
export const UNSUPPORTED_FIELD = signature`field label not supported: ${NAME}`;
export const UNKNOWN_FIELD_SELECTOR = signature`is not a known field selector`;
export const NON_EXACT = signature`non-exact field matches are not supported by the cache`;

export const signatures = [UNSUPPORTED_FIELD, UNKNOWN_FIELD_SELECTOR, NON_EXACT];
