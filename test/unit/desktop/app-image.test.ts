import { expect, test } from 'vitest';
import { appImageFile } from '../../../electron/main/app-image.ts';

const env = { APPIMAGE: '/apps/some.AppImage', APPDIR: '/tmp/.mount_a' };

test('an AppImage is known by its mount, and not by variables inherited from another', () => {
  expect(appImageFile({ env, execPath: '/tmp/.mount_a/tickwork-app' })).toBe(env.APPIMAGE);
  expect(appImageFile({ env, execPath: '/opt/Tickwork/tickwork-app' })).toBeNull();
  expect(appImageFile({ env: {}, execPath: '/opt/Tickwork/tickwork-app' })).toBeNull();
});
