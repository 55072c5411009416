import { beforeAll, expect, test } from 'vitest';
import { lintFiles } from '../support/lint-files.ts';

const REJECTED = [
  ['shared/x.ts', "import '../electron/core/app/core.ts'"],
  ['shared/x.ts', "import 'node:fs'"],
  ['renderer/x.tsx', "import '../electron/core/app/core.ts'"],
  ['renderer/x.tsx', "import 'electron'"],
  ['electron/preload/x.ts', "import '../core/app/core.ts'"],
  ['electron/core/agent/x.ts', "import type { Core } from '../app/core.ts'"],
  ['electron/core/trust/x.ts', "import '../drivers/claude/locate.ts'"],
  ['electron/core/store/x.ts', "import '../process/spawner.ts'"],
  ['electron/core/process/x.ts', "await import('../drivers/claude/locate.ts')"],
  ['electron/core/app/x.ts', "import '../../demo/inbox.ts'"],
  ['electron/core/app/x.ts', "import '../../../test/support/until.ts'"],
  ['electron/core/app/x.ts', "import 'electron'"],
  ['electron/core/drivers/x.ts', "import 'execa'"],
  ['electron/core/drivers/x.ts', "import 'node:child_process'"],
  ['electron/core/process/x.ts', "import 'node:sqlite'"],
  ['electron/main/x.ts', "import { ipcMain } from 'electron'"],
  ['shared/x.ts', "export * from './problem'"],
];

const ACCEPTED = [
  ['renderer/x.tsx', "import '../shared/problem.ts'"],
  ['electron/cli/x.ts', "import '../core/app/core.ts'"],
  ['electron/cli/commands/demo.ts', "import '../../demo/inbox.ts'"],
  ['electron/core/drivers/x.ts', "import '../process/spawner.ts'"],
  ['electron/core/process/x.ts', "import 'execa'"],
  ['electron/core/store/x.ts', "import 'node:sqlite'"],
  ['electron/main/x.ts', "import { app } from 'electron'"],
  ['electron/main/ipc-router.ts', "import { ipcMain } from 'electron'"],
];

/** One run of the linter judges every case, each on its own line of its file. */
const CASES = [...REJECTED, ...ACCEPTED];
const statementsOf = (file) => CASES.filter(([other]) => other === file).map(([, statement]) => statement);

let findings;
beforeAll(async () => {
  findings = await lintFiles(Object.fromEntries(CASES.map(([file]) => [file, statementsOf(file).join(';\n')])));
});

function isRejected(file, statement) {
  const line = statementsOf(file).indexOf(statement) + 1;
  return findings.some((found) => found.file === file && found.line === line && found.rule.includes('no-restricted'));
}

test.each(REJECTED)('the linter rejects, in %s: %s', (file, statement) => {
  expect(isRejected(file, statement)).toBe(true);
});

test.each(ACCEPTED)('the linter accepts, in %s: %s', (file, statement) => {
  expect(isRejected(file, statement)).toBe(false);
});
