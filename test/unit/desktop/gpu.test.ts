import { expect, test } from 'vitest';
import { lacksGpu } from '../../../electron/main/gpu.ts';

test.each([
  ['a Linux laptop', 'linux', '45.8.2', ['/dev/dri'], false],
  ['NVIDIA’s own driver', 'linux', '45.8.2', ['/dev/nvidiactl'], false],
  ['a machine with no graphics device', 'linux', '45.8.2', [], true],
  ['an older Electron with its library', 'linux', '41.1.0', ['/dev/dri', '/opt/app/libGLESv2.so'], false],
  ['an older Electron without it', 'linux', '41.1.0', ['/dev/dri'], true],
  ['macOS', 'darwin', '41.1.0', [], false],
  ['Windows', 'win32', '41.1.0', [], false],
])('the GPU is given up only where it cannot work: %s', (_, platform, electron, files, expected) => {
  const runtime = { platform, execPath: '/opt/app/tickwork', versions: { electron } };
  expect(lacksGpu(runtime, (file) => files.includes(file))).toBe(expected);
});
