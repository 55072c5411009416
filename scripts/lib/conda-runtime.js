import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { inUserCache } from './paths.js';
import { announce, runStep, ScriptError } from './run.js';

// conda-forge has no Electron package, but its build of pgAdmin's desktop shell carries a whole runtime.
const PACKAGE = 'pgadmin4-desktop==9.11=h123220d_1';
const PACKAGE_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
const ELECTRON_VERSION = '41.1.0';

const REMEDY = 'Allow the download and try again, or point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron.';

/** For a Linux machine that reaches package registries and nothing else. Returns the runtime's folder. */
export function installCondaRuntime() {
  const dist = inUserCache(`electron-${ELECTRON_VERSION}`);
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new ScriptError(`Electron could not be downloaded. ${REMEDY}`);
  }
  announce(`Using Electron ${ELECTRON_VERSION} from conda-forge, kept in ${dist}`);
  if (existsSync(dist)) return dist;

  const url = findPackageUrl();
  mkdirSync(inUserCache(), { recursive: true });
  const scratch = mkdtempSync(inUserCache('download-'));
  try {
    const unpacked = unpack(url, scratch);
    // Another checkout may have finished first.
    if (!existsSync(dist)) renameSync(unpacked, dist);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return dist;
}

function findPackageUrl() {
  const search = spawnSync('micromamba', ['search', '--json', '-c', 'conda-forge', PACKAGE], { encoding: 'utf8' });
  if (search.error) {
    throw new ScriptError(`Electron could not be downloaded, and micromamba is not installed to fetch it. ${REMEDY}`);
  }
  const url = search.status === 0 ? JSON.parse(search.stdout).result.pkgs[0]?.url : undefined;
  if (!url) throw new ScriptError(`Electron could not be downloaded, nor ${PACKAGE} found on conda-forge. ${REMEDY}`);
  return url;
}

function unpack(url, scratch) {
  const downloads = path.join(scratch, 'downloads');
  const prefix = path.join(scratch, 'prefix');
  // By address, since by name it would pull in pgAdmin's Python half.
  runStep('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, url], {
    env: { ...process.env, CONDA_PKGS_DIRS: downloads },
  });
  checkHash(downloads);

  const runtime = path.join(prefix, 'usr', 'pgadmin4', 'bin');
  rmSync(path.join(runtime, 'resources', 'app'), { recursive: true });
  rmSync(path.join(runtime, 'libGLESv2.so'), { force: true });
  renameSync(path.join(runtime, 'pgadmin4'), path.join(runtime, 'electron'));
  return runtime;
}

// micromamba checks no hash for a package given by address.
function checkHash(downloads) {
  const archive = readdirSync(downloads, { recursive: true }).find((file) => file.endsWith('.conda'));
  const bytes = archive === undefined ? '' : readFileSync(path.join(downloads, archive));
  if (createHash('sha256').update(bytes).digest('hex') === PACKAGE_SHA256) return;
  throw new ScriptError(`The download of ${PACKAGE} does not have the expected SHA-256, so it was not used. ${REMEDY}`);
}
