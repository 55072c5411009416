// Draws the PNG icons in resources/ from the SVG files beside them.
import { inRoot } from './lib/paths.js';
import { main, runInForeground } from './lib/run.js';
import { findRuntime } from './lib/runtime.js';
import { withDisplay } from './lib/system-packages.js';

await main(() => {
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return runInForeground(...withDisplay(findRuntime().executable, [inRoot('scripts/lib/draw-icons.js'), ...flags]));
});
