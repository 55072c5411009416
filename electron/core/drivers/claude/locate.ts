import { readFile, realpath, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import { findProgram } from '../../process/find-program.ts';
import { homeOf, usualInstallPlaces } from '../../process/install-places.ts';
import type { Spawner } from '../../process/spawner.ts';
import { isSupportedVersion, MINIMUM_CLAUDE_VERSION, parseVersion } from './version.ts';

export interface LocatedClaude {
  path: string;
  version: string;
}

export interface LocateOptions {
  env: Record<string, string>;
  /** From the settings. */
  manualPath: string | null;
  spawner: Pick<Spawner, 'run'>;
  /** Searched after PATH. */
  usualPlaces?: string[];
}

/** The first start of a new 300 MB binary can wait on a virus scanner. */
const VERSION_TIMEOUT_MS = 30_000;
const INSTALL_REMEDY =
  'Install Claude Code (npm install -g @anthropic-ai/claude-code), or give its path in Settings or in TICKWORK_CLAUDE.';
/** A line that only passes its arguments on to a program, named from the shim's own folder. */
const SHIM_TARGET = /^@?"%~?dp0%?\\([^"]+\.exe)" +%\*\s*$/im;

/** By real path. The promise is kept, so that a fleet starting at once asks once. */
const versions = new Map<string, { stamp: string; version: Promise<Result<string>> }>();

/** Cheap enough to call before each spawn, which is how an upgrade is noticed. */
export async function locateClaude(options: LocateOptions): Promise<Result<LocatedClaude>> {
  const found = await findExecutable(options);
  if (!found.ok) return found;
  const path = found.value;
  const version = await cachedVersion(path, options);
  if (!version.ok) return version;
  if (isSupportedVersion(version.value)) return ok({ path, version: version.value });
  return fail(
    'claude-too-old',
    `Claude Code at ${path} is version ${version.value}, and Tickwork needs ${MINIMUM_CLAUDE_VERSION} or later.`,
    'Run `claude update`.',
  );
}

async function findExecutable({ env, manualPath, usualPlaces }: LocateOptions): Promise<Result<string>> {
  const [named, source] = env.TICKWORK_CLAUDE ? [env.TICKWORK_CLAUDE, 'TICKWORK_CLAUDE'] : [manualPath, 'Settings'];
  const name = named ? named.replace(/^~(?=[/\\])/, () => homeOf(env)) : 'claude';
  const path = findProgram(name, [env.PATH, ...(usualPlaces ?? usualInstallPlaces(env))].join(delimiter));
  if (path !== null) return ok(await behindShim(path));
  if (!named) {
    return fail('claude-missing', '`claude` was not found on the PATH or in the usual install places.', INSTALL_REMEDY);
  }
  return fail(
    'claude-missing',
    `The path of \`claude\` in ${source} is ${named}, which is not a program that can be run.`,
    'Correct that path, or remove it to let Tickwork search.',
  );
}

/** The `claude.cmd` of npm or pnpm goes through cmd.exe, which would own the pid, and does not change with an upgrade. */
async function behindShim(path: string): Promise<string> {
  if (!/\.cmd$/i.test(path)) return path;
  const target = SHIM_TARGET.exec(await readFile(path, 'utf8').catch(() => ''))?.[1];
  return target === undefined ? path : realpath(join(dirname(path), ...target.split('\\'))).catch(() => path);
}

async function cachedVersion(path: string, options: LocateOptions): Promise<Result<string>> {
  const file = await realpath(path).catch(() => path);
  const stats = await stat(file).catch(() => null);
  if (!stats) return askVersion(path, options);

  // npm gives every file the same modification time, so the change time is part of the stamp.
  const stamp = [stats.mtimeMs, stats.ctimeMs, stats.size].join();
  let entry = versions.get(file);
  if (entry?.stamp !== stamp) {
    entry = { stamp, version: askVersion(path, options) };
    versions.set(file, entry);
  }
  const version = await entry.version;
  // A version manager's shim stays the same when the program behind it is mended.
  if (!version.ok || !isSupportedVersion(version.value)) versions.delete(file);
  return version;
}

async function askVersion(path: string, { env, spawner }: LocateOptions): Promise<Result<string>> {
  const run = await spawner.run({ file: path, args: ['--version'], cwd: tmpdir(), env, timeoutMs: VERSION_TIMEOUT_MS });
  const version = run.code === 0 ? parseVersion(run.stdout) : null;
  if (version !== null) return ok(version);
  const said = (run.error ?? (run.stderr.trim() || run.stdout.trim())).split('\n', 1)[0]?.slice(0, 200);
  const detail = run.timedOut ? 'it did not answer' : said || 'it printed nothing';
  return fail('claude-broken', `\`${path} --version\` gave no version of Claude Code: ${detail}.`, INSTALL_REMEDY);
}
