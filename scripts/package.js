// `npm run package [-- TARGET...]` builds this system's package in release/. docs/guides/install.md lists the targets.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { inRoot, ROOT } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { announce, main, runInForeground, ScriptError } from './lib/run.js';
import { findRuntime } from './lib/runtime.js';
import { findSevenZip } from './lib/system-packages.js';
import { isCondaRuntime } from './lib/trim-runtime.js';

const SYSTEMS = {
  linux: { flag: '--linux', targets: ['tar.gz', 'deb', 'AppImage', 'dir'] },
  darwin: { flag: '--mac', targets: ['dmg', 'dir'] },
  win32: { flag: '--win', targets: ['nsis', 'dir'] },
};

await main(async () => {
  const { flag, targets } = SYSTEMS[process.platform];
  const wanted = process.argv.length > 2 ? process.argv.slice(2) : [targets[0]];
  const unknown = wanted.find((target) => !targets.includes(target));
  if (unknown) throw new ScriptError(`"${unknown}" cannot be built on this system. Use: ${targets.join(', ')}.`);
  prepare();
  checkTerminal();
  mendPtyHelper();

  const { dist } = findRuntime();
  const version = readFileSync(path.join(dist, 'version'), 'utf8').trim();
  const args = [flag, ...wanted, '--publish=never', `-c.electronDist=${dist}`, `-c.electronVersion=${version}`];
  const code = await runInForeground(process.execPath, [inRoot('node_modules/electron-builder/cli.js'), ...args], {
    cwd: ROOT,
    env: { ...(wanted.includes('tar.gz') && archiveSettings()), ...process.env },
  });
  if (code === 0 && isCondaRuntime(dist)) {
    announce(`This package has Electron ${version} from conda-forge: try it, but do not hand it on.`);
    announce("For Electron's own build, allow its download, run `npm ci`, and package again.");
  }
  return code;
});

// By itself electron-builder downloads 7-Zip, and spends minutes on the last few percent.
function archiveSettings() {
  return { ELECTRON_BUILDER_7ZIP_PATH: findSevenZip(), ELECTRON_BUILDER_COMPRESSION_LEVEL: '3' };
}

// npm drops an optional dependency that fails to compile, and the package would lack Take over without a word.
function checkTerminal() {
  try {
    createRequire(import.meta.url)('node-pty');
  } catch {
    throw new ScriptError('node-pty is not built. Install Python, make and a C++ compiler, and run `npm ci`.');
  }
}

// node-pty ships its helper for macOS without the right to run, and a signed app cannot mend that itself.
function mendPtyHelper() {
  const helper = inRoot('node_modules/node-pty/prebuilds', `${process.platform}-${process.arch}`, 'spawn-helper');
  if (existsSync(helper)) chmodSync(helper, 0o755);
}
