import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git } from '../../support/git.ts';

const FOLDERS = 10;
const FILES_IN_EACH = 20;

/** Fills a folder with a small repository. The `snapshots` row measures large ones. */
export function writeProject(folder: string) {
  for (let part = 0; part < FOLDERS; part++) {
    mkdirSync(join(folder, 'src', `part${part}`), { recursive: true });
    for (let file = 0; file < FILES_IN_EACH; file++)
      writeFileSync(join(folder, 'src', `part${part}`, `file${file}.ts`), `export const v = ${file};\n`.repeat(40));
  }
  writeFileSync(join(folder, 'CLAUDE.md'), 'Run the tests before you commit.\n');
  writeFileSync(join(folder, '.gitignore'), 'node_modules/\n');
  git(folder, 'init');
  commitAll(folder);
}
