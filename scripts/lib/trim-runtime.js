import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';

/** Electron has no library of this name. The runtime from conda-forge does. */
const CONDA_SIGN = 'libGLESv2.so.2';
/** conda-forge's own builds, put in place of Electron's. They look for drivers in the folder they were unpacked to. */
const CONDA_LIBRARY = /^lib(EGL|GLESv2|vulkan)\.so/;

/** electron-builder's hook. It copies a runtime that it is given as it is, with what an app has no use for. */
export function afterPack({ appOutDir, packager }) {
  const names = existsSync(path.join(appOutDir, CONDA_SIGN)) ? readdirSync(appOutDir) : [];
  for (const name of [...names.filter((each) => CONDA_LIBRARY.test(each)), 'version']) {
    rmSync(path.join(appOutDir, name), { force: true });
  }
  rmSync(path.join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
}
