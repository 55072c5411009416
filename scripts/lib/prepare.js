import { build } from './build.js';
import { installDependencies } from './dependencies.js';
import { ScriptError } from './run.js';
import { findRuntime } from './runtime.js';
import { installLibraries } from './system-packages.js';

/** Takes a checkout from any state, a fresh clone included, to one that runs. A step with nothing to do is silent. */
export function prepare(parts) {
  prepareWithoutElectron(parts);
  installLibraries(findRuntime().executable);
}

export function prepareWithoutElectron(parts) {
  checkNode();
  installDependencies();
  build(parts);
}

// Vite's own requirement, which it would otherwise report as an obscure crash.
function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  throw new ScriptError(`This is Node ${process.versions.node}. Install Node 20.19, or 22.12 or later.`);
}
