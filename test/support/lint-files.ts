import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { inRoot } from '../../scripts/lib/paths.js';

const CONFIG = `
  import config from ${JSON.stringify(pathToFileURL(inRoot('oxlint.config.js')))};
  export default { ...config, options: {} };`;

/** What the project's lint rules, less those that need types, find in a repository that has only these files. */
export async function lintFiles(files: Record<string, string>) {
  const root = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'tickwork-test-')));
  try {
    for (const [file, text] of Object.entries({ ...files, 'config.mjs': CONFIG })) {
      mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      writeFileSync(path.join(root, file), text);
    }
    const args = [inRoot('node_modules/oxlint/bin/oxlint'), '--config=config.mjs', '--format=json'];
    const { stdout } = await execa('node', args, { cwd: root, reject: false });
    return JSON.parse(stdout).diagnostics.map(({ filename, labels, code, message }) => {
      if (code === undefined) throw new Error(`${filename} could not be linted: ${message}`);
      return { file: filename, line: labels[0].span.line, rule: code, message };
    });
  } finally {
    await rm(root, { recursive: true });
  }
}
