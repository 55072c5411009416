import { existsSync } from 'node:fs';
import path from 'node:path';

const DEVICES = ['/dev/dri', '/dev/nvidiactl'];
/** Before this version, the graphics library is a file beside the program. conda-forge's Electron has none. */
const LIBRARY_BUILT_IN_FROM = 44;

interface Runtime {
  platform: string;
  execPath: string;
  versions: { electron: string };
}

/**
 * Whether it is certain that no GPU can be used. Left to find that out, Chromium starts its GPU process again and again
 * as the window opens. If the main process is busy at the wrong moment, no window is painted until the app is restarted.
 */
export function lacksGpu(
  { platform, execPath, versions }: Runtime,
  exists: (file: string) => boolean = existsSync,
): boolean {
  if (platform !== 'linux') return false;
  const hasLibrary =
    Number.parseInt(versions.electron, 10) >= LIBRARY_BUILT_IN_FROM ||
    exists(path.posix.join(path.posix.dirname(execPath), 'libGLESv2.so'));
  return !hasLibrary || !DEVICES.some((device) => exists(device));
}
