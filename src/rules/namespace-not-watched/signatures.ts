import { ANY_NAME, oneOf, optional, signature } from '../../model/signature';

/** The namespace, which is empty for a key without one, and the object's name. */
export const UNKNOWN_NAMESPACE = signature`unable to ${oneOf('get', 'list')}: ${ANY_NAME}${optional(signature`/${ANY_NAME}`)} because of unknown namespace for the cache`;
