import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';

/** The packages that are loaded before an entry's own code runs, and the one built-in that is as slow to import. */
function packagesLoadedBy(entry) {
  const files = new Set([inRoot(entry)]);
  const packages = new Set();
  for (const file of files) {
    for (const [, name] of readFileSync(file, 'utf8').matchAll(/^import (?!type )[^;]*?'([^']+)';/gm)) {
      if (name.startsWith('.')) files.add(path.resolve(path.dirname(file), name));
      else if (name === 'node:http' || !name.startsWith('node:')) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)[0]);
    }
  }
  return [...packages].sort();
}

test('the page starts without schemas, editors, Markdown or a terminal', () => {
  expect(packagesLoadedBy('renderer/main.tsx')).toEqual(['lucide-react', 'radix-ui', 'react', 'react-dom', 'zustand']);
});

test('the main process starts without the MCP client, a terminal or an HTTP client', () => {
  const packages = packagesLoadedBy('electron/main/index.ts');
  expect(packages).toContain('execa');
  expect(packages.filter((name) => /modelcontextprotocol|xterm|node-pty|grammy|node:http/.test(name))).toEqual([]);
});

test('the reaper loads no package', () => {
  expect(packagesLoadedBy('electron/core/process/reaper-main.ts')).toEqual([]);
});
