import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A `folder` with these files inside a `root` of its own, for tests that need no model. Gone after the test. */
export function temporaryFolder(files = {}) {
  // Only the native one expands the short names of Windows, such as RUNNER~1.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'tickwork-folder-')));
  const folder = join(root, 'agent');
  const write = (path, content) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  };
  mkdirSync(folder);
  for (const [path, content] of Object.entries(files)) write(path, content);
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  return { root, folder, write };
}
