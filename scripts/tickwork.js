#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { hasFinishedInstall } from './lib/dependencies.js';
import { CLI_BUNDLE, launchTickwork } from './lib/launch.js';
import { IS_CHECKOUT } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { main } from './lib/run.js';

await main(() => {
  if (IS_CHECKOUT && !(hasFinishedInstall() && existsSync(CLI_BUNDLE))) prepare();
  return launchTickwork(process.argv.slice(2));
});
