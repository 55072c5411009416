import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { inRoot } from './paths.js';

// Under node_modules, so that a reinstall forgets every step that depended on it.
const STAMPS = inRoot('node_modules', '.cache', 'tickwork');

/** What a step of the set-up noted when it last succeeded, or null. */
export function readStamp(step) {
  const file = path.join(STAMPS, step);
  return existsSync(file) ? readFileSync(file, 'utf8') : null;
}

export function writeStamp(step, value) {
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(path.join(STAMPS, step), value);
}
