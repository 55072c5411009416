import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { inRoot } from './paths.js';
import { announce, runStep } from './run.js';

/** Installs the locked dependencies, unless they are there already. */
export function installDependencies() {
  if (hasFinishedInstall() && matchesLock()) return;
  announce('Installing dependencies (npm ci)');
  // Its warnings are about libraries that want a newer Node, and those run on Electron's.
  const args = ['ci', '--include=dev', '--include=optional', '--no-audit', '--no-fund', '--loglevel=error'];
  runStep('npm', args, { shell: process.platform === 'win32' });
}

/** node-pty's package ships its helper for macOS without the right to run, and no terminal opens without it. */
export function mendPtyHelper() {
  const helper = inRoot('node_modules/node-pty/prebuilds', `${process.platform}-${process.arch}`, 'spawn-helper');
  if (existsSync(helper)) chmodSync(helper, 0o755);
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
