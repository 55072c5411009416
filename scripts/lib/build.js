import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { inRoot } from './paths.js';
import { announce, runStep, ScriptError } from './run.js';
import { readStamp, writeStamp } from './stamps.js';

const COMMON_INPUTS = ['shared', 'resources', 'package.json', 'package-lock.json', 'vite.config.ts'];

/** `modes` are those of vite.config.ts, in order: the first empties the folder that the others add to. */
const PARTS = {
  electron: { inputs: ['electron'], modes: ['electron', 'preload'], output: 'dist/electron/preload.cjs' },
  renderer: { inputs: ['renderer'], modes: ['production'], output: 'dist/renderer/index.html' },
};

/** Builds those of the parts whose sources have changed. */
export function build(parts = Object.keys(PARTS)) {
  for (const part of parts) {
    if (!Object.hasOwn(PARTS, part)) throw new ScriptError(`There is no part "${part}". Use electron or renderer.`);
    if (isBuilt(part)) continue;
    announce(`Building dist/${part}`);
    const sources = fingerprint(part);
    for (const mode of PARTS[part].modes) {
      runStep(process.execPath, [inRoot('node_modules/vite/bin/vite.js'), 'build', '--mode', mode, '--logLevel=warn']);
    }
    writeStamp(`build-${part}`, sources);
  }
}

export function isBuilt(part) {
  return existsSync(inRoot(PARTS[part].output)) && readStamp(`build-${part}`) === fingerprint(part);
}

function fingerprint(part) {
  const hash = createHash('sha256');
  for (const file of [...COMMON_INPUTS, ...PARTS[part].inputs].flatMap(filesAt)) {
    const { size, mtimeMs } = statSync(inRoot(file));
    hash.update(`${file} ${size} ${mtimeMs}\n`);
  }
  return hash.digest('hex');
}

function filesAt(name) {
  const stats = statSync(inRoot(name), { throwIfNoEntry: false });
  if (stats?.isDirectory()) return readdirSync(inRoot(name)).flatMap((entry) => filesAt(`${name}/${entry}`));
  return stats ? [name] : [];
}
