// Prints the path of the Electron that opens the window, after fetching it if need be.
import { IS_CHECKOUT } from './lib/paths.js';
import { main } from './lib/run.js';
import { findRuntime } from './lib/runtime.js';
import { installLibraries } from './lib/system-packages.js';

await main(() => {
  const { executable } = findRuntime();
  if (IS_CHECKOUT) installLibraries(executable);
  process.stdout.write(executable);
});
