import { existsSync, readFileSync } from 'node:fs';
import { inRoot } from './paths.js';
import { announce, runStep } from './run.js';

/** Installs the locked dependencies, unless they are there already. */
export function installDependencies() {
  if (areInstalled()) return;
  announce('Installing dependencies (npm ci)');
  // Its warnings are about libraries that want a newer Node, and those run on Electron's.
  const args = ['ci', '--include=dev', '--include=optional', '--no-audit', '--no-fund', '--loglevel=error'];
  runStep('npm', args, { shell: process.platform === 'win32' });
}

function areInstalled() {
  // npm writes this last, so an install that was cut short has none.
  const record = inRoot('node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(inRoot('package-lock.json'))).every(
    ([place, { version, optional }]) => place === '' || optional || installed[place]?.version === version,
  );
}

function packagesIn(lockFile) {
  return JSON.parse(readFileSync(lockFile, 'utf8')).packages;
}
