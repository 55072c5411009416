import { basename } from 'node:path';
import { isRecord } from '../../../../../shared/mcp/json-tree.ts';
import { MCP_FILE } from '../../../../../shared/mcp/parse-file.ts';
import type { ConfigurationFiles, ConfigurationPlan, Item } from '../../../interfaces/folder-configuration.ts';
import { parseSettings } from './items.ts';
import { pathsNamedIn } from './named-paths.ts';
import { withoutPlace } from './places.ts';
import { isPromptFile, isSettingsFile } from './read.ts';

/** Claude Code may read these from an added folder even when it is told to leave the folder's settings alone. */
const UNFREEZABLE_SETTINGS = ['enabledPlugins', 'extraKnownMarketplaces'];

export function planFor(inUse: ConfigurationFiles, unapproved: Item[], prompt: string): ConfigurationPlan {
  const changed = unapproved.map(({ file }) => file).filter((file) => file !== MCP_FILE);
  if (changed.length === 0) return { how: 'as-usual' };

  const settingsFiles = Object.keys(inUse).filter(isSettingsFile);
  const commands = [MCP_FILE, ...settingsFiles].map((file) => inUse[file] ?? '').join('\n');
  if (changed.some((file) => mayBeRunBy(commands, withoutPlace(file), file in inUse)))
    return { how: 'held', isUrgent: true };
  const startsWithCommand = /^\/[\w:-]+(\s|$)/.test(prompt);
  const addsPlugins = unapproved.some(({ kind, name }) => kind === 'setting' && UNFREEZABLE_SETTINGS.includes(name));
  if (startsWithCommand || addsPlugins) return { how: 'held', isUrgent: false };

  const layers = settingsFiles.map((file) => parseSettings(inUse[file] ?? '') ?? {});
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
export function layOver(lower: unknown, upper: unknown): unknown {
  if (Array.isArray(lower) && Array.isArray(upper)) return [lower, upper].flat();
  if (!isRecord(lower) || !isRecord(upper)) return upper;
  return {
    ...lower,
    ...Object.fromEntries(Object.entries(upper).map(([key, value]) => [key, layOver(lower[key], value)])),
  };
}
