import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readTextFile } from '../files/read-text-file.ts';
import { packageScripts } from './package-scripts.ts';

const PACKAGE_MANAGERS = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun run',
  'bun.lockb': 'bun run',
};
const PYTHON_RUNNERS = { 'uv.lock': 'uv run pytest', 'poetry.lock': 'poetry run pytest' };
/** What `npm init` writes. */
const NO_TESTS = 'no test specified';

/** The command that runs a folder's tests, by the look of its files. Nothing is run. */
export function suggestCheck(folder: string): string | null {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const byLock = (commands: Record<string, string>): string | undefined =>
    Object.entries(commands).find(([lock]) => has(lock))?.[1];

  if (packageScripts(folder).test?.includes(NO_TESTS) === false) return `${byLock(PACKAGE_MANAGERS) ?? 'npm'} test`;
  if (has('Cargo.toml')) return 'cargo test';
  if (has('pyproject.toml')) return byLock(PYTHON_RUNNERS) ?? 'pytest';
  if (has('go.mod')) return 'go test ./...';
  const makefile = readTextFile(join(folder, 'Makefile'));
  if (!makefile.ok || makefile.value === null) return null;
  const targets = makefile.value.match(/^(test|check)(?=[ \t]*:(?!=))/gm);
  return targets === null ? 'make' : `make ${targets.includes('test') ? 'test' : 'check'}`;
}
