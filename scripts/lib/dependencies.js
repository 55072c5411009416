import { existsSync, readFileSync } from 'node:fs';
import { inRoot } from './paths.js';
import { announce, runStep } from './run.js';

/** Installs the locked dependencies, unless they are there already. */
export function installDependencies() {
  if (hasFinishedInstall() && matchesLock()) return;
  announce('Installing dependencies (npm ci)');
  // Its warnings are about libraries that want a newer Node, and those run on Electron's.
  const quiet = '--no-audit --no-fund --loglevel=error';
  // An npm that runs this script hands down its own flags, and one of them is refused here.
  const env = { ...process.env, npm_config_allow_scripts: undefined };
  // On Windows, only a shell can start npm.
  runStep(`npm ci --include=dev --include=optional --no-global --no-dry-run ${quiet}`, [], { shell: true, env });
}

export function hasFinishedInstall() {
  // npm writes this last, so an install that was cut short has none.
  return existsSync(inRoot('node_modules', '.package-lock.json'));
}

function matchesLock() {
  return Object.entries(readJson('package-lock.json').packages).every(
    ([place, { version, optional }]) =>
      place === '' || optional || readJson(place, 'package.json')?.version === version,
  );
}

function readJson(...segments) {
  const file = inRoot(...segments);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null;
}
