import { test } from 'vitest';

/** For a test that needs signals, a POSIX shell, file modes or symbolic links. */
export const posixTest = test.skipIf(process.platform === 'win32');
