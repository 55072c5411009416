import { parseEnv } from 'node:util';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { readTextFile } from './read-text-file.ts';

/** As this environment spells it. To Windows, `Path` and `PATH` are one variable. */
export function nameIn(env: Record<string, string>, name: string): string {
  if (process.platform !== 'win32') return name;
  return Object.keys(env).find((known) => known.toUpperCase() === name.toUpperCase()) ?? name;
}

export function readEnvFile(path: string): Result<Record<string, string>> {
  const text = readTextFile(path);
  if (!text.ok) return text;
  if (text.value === null) {
    return fail(
      'env-file-missing',
      `The env file ${path} does not exist.`,
      'Create it, or remove "envFile" from the agent.',
    );
  }
  // `trimStart` also drops a byte-order mark, which would become part of the first name.
  const entries = Object.entries(parseEnv(text.value.trimStart()));
  return ok(Object.fromEntries(entries.map(([name, value]) => [name, value ?? ''])));
}
