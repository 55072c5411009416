import path from 'node:path';

/** Two folders up from both the source and the bundle. */
export function resourcePath(name: string): string {
  return path.join(import.meta.dirname, '../../resources', name);
}
