const WINDOW_NAMES: Partial<Record<string, string>> = { five_hour: '5-hour', seven_day: 'weekly' };

/** `5-hour`, for the CLI's `five_hour`. */
export function describeWindow(name: string): string {
  return WINDOW_NAMES[name] ?? name.replace('seven_day', 'weekly').replaceAll('_', ' ');
}
