import { ANY_NAME, NAME, oneOf, optional, signature } from '../../model/signature';

/** The name of the index. */
export const NO_JAVA_INDEX = signature`IllegalArgumentException: index ${ANY_NAME} doesn't exist!`;
export const NO_INDEXER = signature`Indexer not found for${optional(' name')}${optional(':')} ${NAME}`;
export const NO_GO_INDEX = signature`${oneOf('Index', 'index')} with name ${optional('field:')}${ANY_NAME} does not exist`;

export const signatures = [NO_JAVA_INDEX, NO_INDEXER, NO_GO_INDEX];
