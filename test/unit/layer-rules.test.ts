import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';

// The project's own configuration. Types are off because the linted files do not exist.
const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

async function isRejected(filePath, statement) {
  const [{ messages }] = await eslint.lintText(`${statement};\n`, { filePath });
  expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
  return messages.some(({ ruleId }) => ruleId?.includes('no-restricted'));
}

test.each([
  ['shared/x.ts', "import '../electron/core/app/core.ts'"],
  ['shared/x.ts', "import 'node:fs'"],
  ['renderer/x.tsx', "import '../electron/core/app/core.ts'"],
  ['renderer/x.tsx', "import 'electron'"],
  ['electron/preload/x.ts', "import '../core/app/core.ts'"],
  ['electron/core/supervisor/x.ts', "import type { Core } from '../app/core.ts'"],
  ['electron/core/scope/x.ts', "import '../claude/locate.ts'"],
  ['electron/core/store/x.ts', "import '../process/spawner.ts'"],
  ['electron/core/process/x.ts', "await import('../claude/locate.ts')"],
  ['electron/core/app/x.ts', "import '../../demo/inbox.ts'"],
  ['electron/core/app/x.ts', "import '../../../test/support/until.ts'"],
  ['electron/core/app/x.ts', "import 'electron'"],
  ['electron/core/claude/x.ts', "import 'execa'"],
  ['electron/core/claude/x.ts', "import 'node:child_process'"],
  ['electron/core/process/x.ts', "import 'node:sqlite'"],
  ['electron/main/x.ts', "import { ipcMain } from 'electron'"],
])('the linter rejects, in %s: %s', async (file, statement) => {
  expect(await isRejected(file, statement)).toBe(true);
});

test.each([
  ['renderer/x.tsx', "import '../shared/problem.ts'"],
  ['electron/cli/x.ts', "import '../core/app/core.ts'"],
  ['electron/cli/commands/demo.ts', "import '../../demo/inbox.ts'"],
  ['electron/core/claude/x.ts', "import '../process/spawner.ts'"],
  ['electron/core/process/x.ts', "import 'execa'"],
  ['electron/core/store/x.ts', "import 'node:sqlite'"],
  ['electron/main/x.ts', "import { app } from 'electron'"],
  ['electron/main/ipc-router.ts', "import { ipcMain } from 'electron'"],
])('the linter accepts, in %s: %s', async (file, statement) => {
  expect(await isRejected(file, statement)).toBe(false);
});
