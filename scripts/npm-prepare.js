// npm runs this after `npm ci`, and before it packs or links the folder or installs it from git.
import { build } from './lib/build.js';
import { hasFinishedInstall, installDependencies } from './lib/dependencies.js';
import { main } from './lib/run.js';

await main(() => {
  if (!hasFinishedInstall()) installDependencies();
  build();
});
