import type { UsageWindow } from './status.ts';

const WINDOW_NAMES: Partial<Record<string, string>> = { five_hour: '5-hour', seven_day: 'weekly' };
/** The weekly windows that only one family of models counts toward. */
const WINDOW_MODELS: Partial<Record<string, string>> = {
  seven_day_opus: 'Opus',
  seven_day_sonnet: 'Sonnet',
  seven_day_overage_included: 'Fable',
};

/** `5-hour`, for the CLI's `five_hour`. */
export function describeWindow(name: string): string {
  const family = WINDOW_MODELS[name];
  if (family !== undefined) return `weekly ${family}`;
  return WINDOW_NAMES[name] ?? name.replace('seven_day', 'weekly').replaceAll('_', ' ');
}

export function isForOneModel({ name }: Pick<UsageWindow, 'name'>): boolean {
  return WINDOW_MODELS[name] !== undefined;
}

/** `model` is an id or an alias. One that names no family, or null, counts only toward the windows of all models. */
export function countsToward(model: string | null, { name }: UsageWindow): boolean {
  const family = WINDOW_MODELS[name]?.toLowerCase();
  const words = model?.toLowerCase().split(/[^a-z]/) ?? [];
  return family === undefined || words.includes(family);
}
