import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { type KeptSecrets, type McpSave, moveSecretsOut } from '../../../shared/mcp/move-secrets.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { digestOf } from '../files/digest.ts';
import { readTextFile } from '../files/read-text-file.ts';
import { realPath } from '../files/real-path.ts';
import { saveMcpFile } from './save-mcp-file.ts';

const NAME_LENGTH = 40;
const DIGEST_LENGTH = 12;
const keptSchema = z.record(z.string(), z.string());

/**
 * Where the secrets of a folder's `.mcp.json` are kept. Outside the folder, neither git nor a file tool comes upon them.
 * They belong to the folder, since all of its agents read the one file.
 */
export function keptSecretsPath(dataFolder: string, folder: string): string {
  const real = realPath(folder);
  const name = basename(real)
    .replace(/[^\w-]/g, '_')
    .slice(0, NAME_LENGTH);
  return join(dataFolder, 'secrets', `${name}-${digestOf(real).slice(0, DIGEST_LENGTH)}.json`);
}

export function readKeptSecrets(path: string): Result<KeptSecrets> {
  const text = readTextFile(path);
  if (!text.ok) return text;
  try {
    return ok(keptSchema.parse(JSON.parse(text.value?.trimStart() ?? '{}')));
  } catch {
    // The parser's own message would quote the secrets.
    return fail('secrets-invalid', `${path} cannot be parsed.`, 'Write it as { "NAME": "value" }, or delete it.');
  }
}

/** What fills `${VAR}` in `.mcp.json`. Never a process's environment: a server's key must not reach `claude` or its shell. */
export function serverVariables(
  env: Record<string, string>,
  { dataFolder, folder }: { dataFolder: string; folder: string },
): Result<Record<string, string>> {
  const kept = readKeptSecrets(keptSecretsPath(dataFolder, folder));
  return kept.ok ? ok({ ...env, ...kept.value }) : kept;
}

/** Saves `.mcp.json` with its new secrets in the file at `path`, and gives the text that was written. */
export function saveWithSecretsKept(folder: string, path: string, save: McpSave): Result<string> {
  const before = readKeptSecrets(path);
  if (!before.ok) return before;
  const { text, kept } = moveSecretsOut(save, before.value);
  const isMoved = text !== save.text;
  // First, so that the file never names a value that is nowhere.
  const written = isMoved ? writeKeptSecrets(path, kept) : ok(null);
  if (!written.ok) return written;
  const saved = saveMcpFile(folder, { text, base: save.base });
  if (!saved.ok && isMoved) writeKeptSecrets(path, before.value);
  return saved.ok ? ok(text) : saved;
}

function writeKeptSecrets(path: string, kept: KeptSecrets): Result<null> {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, `${JSON.stringify(kept, null, 2)}\n`, { mode: 0o600 });
    return ok(null);
  } catch (error) {
    const cause = `${path} cannot be written: ${messageOf(error)}. Nothing was saved.`;
    return fail('secrets-unwritable', cause, 'Check that the disk is not full.');
  }
}
