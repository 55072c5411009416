/** In an agent's folder: the files through which it speaks to its supervisor. */
export const CONTROL_FOLDER = '.orchestrator';
export const CONTROL_FILES = ['clear-session', 'reset-session', 'did-work'] as const;
export type ControlFile = (typeof CONTROL_FILES)[number];
