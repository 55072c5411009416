import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Electron has no library of this name. The runtime from conda-forge does. */
const CONDA_SIGN = 'libGLESv2.so.2';
/** conda-forge's own builds, put in place of Electron's. They look for drivers in the folder they were unpacked to. */
const CONDA_LIBRARY = /^lib(EGL|GLESv2|vulkan)\.so/;
/** Where its programs look for libraries first. From an unpacked package that may be /tmp/lib, which anyone can make. */
const CONDA_SEARCH_PATH = '$ORIGIN/../../../lib';
/** Their own folder, in as many bytes. */
const OWN_SEARCH_PATH = '$ORIGIN/././././././';

export function isCondaRuntime(folder) {
  return existsSync(path.join(folder, CONDA_SIGN));
}

/** electron-builder's hook. It copies a runtime that it is given as it is, with what an app has no use for. */
export function afterPack({ appOutDir, packager }) {
  for (const entry of isCondaRuntime(appOutDir) ? readdirSync(appOutDir, { withFileTypes: true }) : []) {
    const file = path.join(appOutDir, entry.name);
    if (CONDA_LIBRARY.test(entry.name)) rmSync(file);
    else if (entry.isFile()) keepSearchAtHome(file);
  }
  rmSync(path.join(appOutDir, 'version'), { force: true });
  rmSync(path.join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
}

function keepSearchAtHome(file) {
  const bytes = readFileSync(file);
  const at = bytes.indexOf(CONDA_SEARCH_PATH);
  if (at === -1) return;
  bytes.write(OWN_SEARCH_PATH, at);
  writeFileSync(file, bytes);
}
