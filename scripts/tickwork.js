#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { hasFinishedInstall } from './lib/dependencies.js';
import { CLI_BUNDLE, launchTickwork } from './lib/launch.js';
import { runsCore } from './lib/node-version.js';
import { IS_CHECKOUT } from './lib/paths.js';
import { prepare, prepareWithoutElectron } from './lib/prepare.js';
import { main } from './lib/run.js';

await main(() => {
  const needsSetUp = IS_CHECKOUT && !(hasFinishedInstall() && existsSync(CLI_BUNDLE));
  if (runsCore(process.versions.node)) {
    if (needsSetUp) prepareWithoutElectron();
    return runHere();
  }
  if (needsSetUp) prepare();
  return launchTickwork(process.argv.slice(2));
});

async function runHere() {
  // Node calls its SQLite experimental at every start, and the first line of a script cannot portably give it a flag.
  process.removeAllListeners('warning').on('warning', (warning) => {
    if (warning.name !== 'ExperimentalWarning') console.error(warning);
  });
  await import(pathToFileURL(CLI_BUNDLE).href);
}
