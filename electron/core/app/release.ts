import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };

export interface Release {
  version: string;
  /** Tells apart two builds of one version whose APIs differ. */
  api: string;
}

/** Also when the sources are run as they are. */
export const BUNDLE_FOLDER = path.join(
  import.meta.dirname,
  import.meta.filename.endsWith('.ts') ? '../../../dist/electron' : '.',
);

export const SHAPES_FILE = path.join(BUNDLE_FOLDER, 'api-shapes.json');

export function thisRelease(): Release {
  const shapes = existsSync(SHAPES_FILE) ? readFileSync(SHAPES_FILE) : '';
  return { version: manifest.version, api: createHash('sha256').update(shapes).digest('hex').slice(0, 12) };
}
