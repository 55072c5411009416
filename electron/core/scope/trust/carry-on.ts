import { basename } from 'node:path';
import { isRecord } from '../../../../shared/mcp/json-tree.ts';
import { MCP_FILE } from '../../../../shared/mcp/parse-file.ts';
import type { Assessment } from './assess.ts';
import { parseSettings } from './items.ts';
import { pathsNamedIn } from './named-paths.ts';
import { withoutPlace } from './places.ts';
import { isPromptFile, isSettingsFile } from './snapshot.ts';

export type CarryOn =
  /** The child may read `.claude/` itself. Servers always come from the version in use. */
  | { how: 'as-usual' }
  /** The child gets these approved settings in place of `.claude/`, and so lacks its skills and commands. */
  | { how: 'frozen'; settings: string }
  /** Urgent where a child that is already running could run the change. */
  | { how: 'held'; isUrgent: boolean };

/** Claude Code may read these from an added folder even when it is told to leave the folder's settings alone. */
const UNFREEZABLE_SETTINGS = ['enabledPlugins', 'extraKnownMarketplaces'];

/** How an agent with this prompt can run without running anything unapproved. */
export function howToCarryOn({ record, unapproved }: Assessment, prompt: string): CarryOn {
  if (unapproved.length > 0 && !record.established) return { how: 'held', isUrgent: false };
  const changed = unapproved.map(({ file }) => file).filter((file) => file !== MCP_FILE);
  if (changed.length === 0) return { how: 'as-usual' };

  const settingsFiles = Object.keys(record.inUse).filter(isSettingsFile);
  const commands = [MCP_FILE, ...settingsFiles].map((file) => record.inUse[file] ?? '').join('\n');
  if (changed.some((file) => mayBeRunBy(commands, withoutPlace(file), file in record.inUse)))
    return { how: 'held', isUrgent: true };
  const startsWithCommand = /^\/[\w:-]+(\s|$)/.test(prompt);
  const addsPlugins = unapproved.some(({ kind, name }) => kind === 'setting' && UNFREEZABLE_SETTINGS.includes(name));
  if (startsWithCommand || addsPlugins) return { how: 'held', isUrgent: false };

  const layers = settingsFiles.map((file) => parseSettings(record.inUse[file] ?? '') ?? {});
  return { how: 'frozen', settings: JSON.stringify(layers.reduce<unknown>(layOver, {})) };
}

/** A hook runs its script from the disk, so no approved copy can stand in for it, nor for what it may load. */
function mayBeRunBy(commands: string, file: string, wasThere: boolean): boolean {
  if (isSettingsFile(file)) return false;
  const named = pathsNamedIn(commands).map(({ path }) => path);
  if (named.includes(file)) return true;
  if (isPromptFile(file)) return false;
  const isInNamedFolder = named.some((path) => file.startsWith(`${path}/`));
  return isInNamedFolder || commands.includes(basename(file)) || (wasThere && named.length > 0);
}

/** As Claude Code merges settings: objects by key, and lists end to end. */
function layOver(lower: unknown, upper: unknown): unknown {
  if (Array.isArray(lower) && Array.isArray(upper)) return [lower, upper].flat();
  if (!isRecord(lower) || !isRecord(upper)) return upper;
  return {
    ...lower,
    ...Object.fromEntries(Object.entries(upper).map(([key, value]) => [key, layOver(lower[key], value)])),
  };
}
