import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { runsCore } from './node-version.js';
import { inUserCache } from './paths.js';
import { announce, runStep, ScriptError } from './run.js';
import { onPath } from './system-packages.js';

/** conda-forge's oldest that can run the core. */
const VERSION = '22.21.1';

/** A Node without Electron for the tests: an early 22 where micromamba can fetch it, else the system's. */
export function findTestNode() {
  const folder = inUserCache(`node-${VERSION}`);
  const node = path.join(folder, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  // A conda environment cannot be moved into place, so this file tells a whole one from one that was cut short.
  const finished = path.join(folder, 'finished');
  if (existsSync(finished)) return node;
  if (!onPath('micromamba')) return systemNode();

  announce(`Fetching Node ${VERSION} from conda-forge, kept in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  const source = ['--override-channels', '--channel', 'conda-forge', `nodejs=${VERSION}`];
  runStep('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, ...source]);
  writeFileSync(finished, '');
  return node;
}

function systemNode() {
  const version = execFileSync('node', ['--print', 'process.versions.node'], { encoding: 'utf8' });
  if (runsCore(version)) return execFileSync('node', ['--print', 'process.execPath'], { encoding: 'utf8' }).trim();
  throw new ScriptError(
    `The tests also run Tickwork on plain Node, and Node ${version.trim()} is too old for that. Install Node 22.20, 24.7 or later, or micromamba to fetch one.`,
  );
}
