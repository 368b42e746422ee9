// Apart from the schemas, so that the editor can know these without building those.
export const DEFAULT_LIMIT = 100;
export const MAX_LIMIT = 5000;
export const CONDITION_KINDS = ['activation', 'precondition', 'ready', 'delete'] as const;
