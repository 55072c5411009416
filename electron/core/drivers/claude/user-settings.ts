import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isRecord } from '../../../../shared/mcp/json-tree.ts';
import { readTextFile } from '../../files/read-text-file.ts';
import { parseSettings } from './configuration/items.ts';
import { configFolder } from './sandbox-settings.ts';

type Settings = Record<string, unknown>;

/** Claude Code opens its sandbox to the paths and hosts of these rules. */
const OPENS_SANDBOX = /^\s*(Edit|Write|MultiEdit|NotebookEdit|WebFetch)\s*\(/;
const LOADED_WITH_SETTINGS = ['CLAUDE.md', 'rules', 'skills', 'commands', 'agents', 'output-styles'];

const list = z.array(z.string()).catch([]);
const permissionsSchema = z
  .looseObject({ allow: list, additionalDirectories: list })
  .catch({ allow: [], additionalDirectories: [] });
const denialsSchema = z.object({
  filesystem: z.object({ denyRead: list, denyWrite: list }).optional().catch(undefined),
  network: z.object({ deniedDomains: list }).optional().catch(undefined),
});

/**
 * The user's own settings without what would loosen a sandbox, or null if nothing in them would. Lists from every source
 * add up, so no other setting can take such an entry back.
 */
export function tightenedUserSettings(env: Record<string, string>): Settings | null {
  const settings = readSettings(join(configFolder(env), 'settings.json'));
  const { allow, additionalDirectories } = permissionsSchema.parse(settings.permissions);
  const loosens =
    'sandbox' in settings || additionalDirectories.length > 0 || allow.some((rule) => OPENS_SANDBOX.test(rule));
  return loosens ? tightened(settings) : null;
}

export function tightened({ sandbox, permissions, ...rest }: Settings): Settings {
  const rules = permissionsSchema.parse(permissions);
  const allow = rules.allow.filter((rule) => !OPENS_SANDBOX.test(rule));
  return {
    ...rest,
    permissions: { ...rules, allow, additionalDirectories: [] },
    sandbox: denialsSchema.safeParse(sandbox).data ?? {},
  };
}

/** Handed over as a flag, the user's settings would outrank the folder's. So those that the folder sets are left out. */
export function yieldingTo(folder: string, settings: Settings): Settings {
  const files = ['settings.json', 'settings.local.json'].map((name) => readSettings(join(folder, '.claude', name)));
  return files.reduce(without, settings);
}

/** Leaving out the user's settings also drops their skills, commands and memory. Added as a folder, this brings them back. */
export function linkUserFiles(env: Record<string, string>, standIn: string): void {
  rmSync(standIn, { recursive: true, force: true });
  mkdirSync(join(standIn, '.claude'), { recursive: true });
  for (const name of LOADED_WITH_SETTINGS) {
    const original = join(configFolder(env), name);
    if (existsSync(original)) symlinkSync(original, join(standIn, '.claude', name));
  }
}

function without(lower: Settings, upper: Settings): Settings {
  const kept = Object.entries(lower).flatMap(([key, value]): [string, unknown][] => {
    const over = upper[key];
    if (isRecord(value) && isRecord(over)) return [[key, without(value, over)]];
    return over === undefined || Array.isArray(value) || isRecord(value) ? [[key, value]] : [];
  });
  return Object.fromEntries(kept);
}

function readSettings(path: string): Settings {
  const text = readTextFile(path);
  return (text.ok && text.value !== null ? parseSettings(text.value) : null) ?? {};
}
