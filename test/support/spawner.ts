import { onTestFinished } from 'vitest';
import { REAPER_SCRIPT } from '../../electron/core/app/supervise-data-folder.ts';
import { createSpawner, type SpawnerOptions } from '../../electron/core/process/spawner.ts';

/** The real spawner, with its reaper. It is closed when the test ends. */
export function testSpawner(options: Partial<SpawnerOptions> = {}) {
  const spawner = createSpawner({ reaperScript: REAPER_SCRIPT, ...options });
  onTestFinished(() => spawner.close());
  return spawner;
}
