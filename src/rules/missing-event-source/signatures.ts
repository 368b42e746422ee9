import { NAME, oneOf, optional, signature } from '../../model/signature';

/** The class, and the name that was asked for. */
export const NO_SOURCE = signature`${oneOf('No', 'no')} event source found for ${oneOf('class', 'type')}${optional(':')}${optional(' ')}${optional('class ')}${NAME}${optional(signature`, name:${optional(' ')}${NAME}`)}`;
/** JOSDK 5 throws it with no message. */
export const NO_SOURCE_UNNAMED = signature`.NoEventSourceForClassException`;
/** The kind. */
export const NOT_CACHED = signature`Kind=${NAME} is not cached`;
export const NOT_CACHED_UNNAMED = signature`ErrResourceNotCached`;

export const signatures = [NO_SOURCE, NOT_CACHED, NO_SOURCE_UNNAMED, NOT_CACHED_UNNAMED];
