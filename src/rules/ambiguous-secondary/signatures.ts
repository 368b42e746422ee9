import { NAME, NAMES, oneOf, optional, signature, SKIPPED } from '../../model/signature';

/** The class, and the names of its sources. */
export const SEVERAL_SOURCES = signature`multiple EventSources registered for type ${NAME}${optional(signature`${SKIPPED}Known names: ${NAMES}`)}`;
export const SEVERAL_OBJECTS = signature`More than ${oneOf('1', 'one')} secondary resource`;

export const signatures = [SEVERAL_SOURCES, SEVERAL_OBJECTS];
