import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { installCondaRuntime } from './conda-runtime.js';
import { inRoot, IS_CHECKOUT } from './paths.js';
import { announce, runInForeground, ScriptError } from './run.js';
import { readStamp, writeStamp } from './stamps.js';

const EXECUTABLE_IN_DIST =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron';

/**
 * The Electron that runs the app, the tests and, under an old Node, the command line: the one that ELECTRON_OVERRIDE_DIST_PATH names,
 * else Electron's own download, else the one from conda-forge.
 */
export function findRuntime() {
  const dist = overriddenDist() ?? rememberedDist() ?? fetchDist();
  return { dist, executable: executableIn(dist) };
}

/** Runs a script on Electron's Node, which has `node:sqlite` and strips types, and returns its exit code. */
export function runOnElectronNode(args, options = {}) {
  const env = { ...process.env, ...options.env, ELECTRON_RUN_AS_NODE: '1' };
  const nodeArgs = ['--disable-warning=ExperimentalWarning', ...args];
  return runInForeground(findRuntime().executable, nodeArgs, { ...options, env });
}

function executableIn(dist) {
  return path.join(dist, EXECUTABLE_IN_DIST);
}

function overriddenDist() {
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!dist) return null;
  if (existsSync(executableIn(dist))) return path.resolve(dist);
  throw new ScriptError(
    `ELECTRON_OVERRIDE_DIST_PATH is set, but ${executableIn(dist)} does not exist. Correct the variable or unset it.`,
  );
}

function rememberedDist() {
  const dist = readStamp('runtime');
  return dist !== null && existsSync(executableIn(dist)) ? dist : null;
}

function fetchDist() {
  const dist = downloadDist() ?? installCondaRuntime();
  writeStamp('runtime', dist);
  return dist;
}

function downloadDist() {
  const folder = electronPackage();
  const dist = path.join(folder, 'dist');
  if (!existsSync(executableIn(dist))) checkWritable(folder);
  announce(`Fetching Electron ${JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')).version}`);
  const { status, stderr } = spawnSync(process.execPath, [path.join(folder, 'install.js')], { encoding: 'utf8' });
  if (status === 0) return dist;
  announce(`Electron's own download failed (${stderr.trim().split('\n')[0]})`);
  return null;
}

function electronPackage() {
  try {
    return path.dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    throw new ScriptError(
      IS_CHECKOUT
        ? 'The dependencies are not installed. Run `npm run setup`.'
        : 'The package `electron`, a peer dependency, is missing. Install Tickwork again without --legacy-peer-deps.',
    );
  }
}

function checkWritable(folder) {
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new ScriptError(
      `Electron has yet to be downloaded into ${folder}, which you may not write. Run \`sudo node ${inRoot('scripts', 'find-electron.js')}\` once, or install Tickwork without sudo.`,
    );
  }
}
