import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { inRoot, inUserCache, IS_CHECKOUT, ROOT } from './paths.js';

// Under node_modules, so that a reinstall forgets every step that depended on it. An installed copy may not be ours to write.
const STAMPS = IS_CHECKOUT ? inRoot('node_modules', '.cache', 'tickwork') : inUserCache('installs', installId());

/** What a step of the set-up noted when it last succeeded, or null. */
export function readStamp(step) {
  const file = path.join(STAMPS, step);
  return existsSync(file) ? readFileSync(file, 'utf8') : null;
}

export function writeStamp(step, value) {
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(path.join(STAMPS, step), value);
}

/** Differs for each place and each release. */
function installId() {
  return createHash('sha256')
    .update(ROOT)
    .update(readFileSync(inRoot('package.json')))
    .digest('hex');
}
