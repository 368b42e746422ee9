export const CONFIG_FILE = 'cacheglass.json';

export const levels = ['error', 'warning', 'hint', 'off'] as const;
export type Level = (typeof levels)[number];
