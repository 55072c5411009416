import { isRecord, isTooDeep, parseJsonTree, valueOf } from '../../../../../shared/mcp/json-tree.ts';
import { maskText, maskValue } from '../../../../../shared/mcp/masking.ts';
import { digestOf } from '../../../files/digest.ts';
import type { Item } from '../../../interfaces/folder-configuration.ts';
import { withoutPlace } from './places.ts';
import { isSettingsFile } from './read.ts';

/** Settings that run nothing. Any other counts, so that one added to Claude Code later is reviewed too. */
const INERT_SETTINGS = new Set(
  `$schema permissions model fallbackModel effortLevel alwaysThinkingEnabled outputStyle language theme attribution
  includeCoAuthoredBy includeGitInstructions cleanupPeriodDays respectGitignore spinnerTipsEnabled
  enableAllProjectMcpServers enabledMcpjsonServers disabledMcpjsonServers`.split(/\s+/),
);

export function itemsIn(file: string, text: string): Item[] {
  const item = (kind: Item['kind'], name: string, detail: string, content: unknown): Item => {
    return { file, kind, name, detail, digest: digestOf([kind, kind === 'file' ? withoutPlace(name) : name, content]) };
  };
  const settings = isSettingsFile(file) ? parseSettings(text) : null;
  if (settings === null) return [item('file', file, 'May run commands', text.replaceAll('\r\n', '\n'))];
  return Object.entries(settings).flatMap(([key, value]) => {
    if (INERT_SETTINGS.has(key)) return [];
    if (key === 'env' && isRecord(value)) {
      return Object.entries(value).map(([name, text]) => item('variable', name, maskValue(name, String(text)), text));
    }
    if (key === 'hooks' && isRecord(value)) {
      return hooksIn(value).map(({ event, hook, group }) => item('hook', event, describeHook(hook), [group, hook]));
    }
    return [item('setting', key, maskText(JSON.stringify(value)), value)];
  });
}

export function parseSettings(text: string): Record<string, unknown> | null {
  if (isTooDeep(text)) return null;
  const { root, errors } = parseJsonTree(text);
  const settings = root === undefined ? {} : valueOf(root);
  return errors.length === 0 && isRecord(settings) ? settings : null;
}

function hooksIn(events: Record<string, unknown>): { event: string; group: unknown; hook: unknown }[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    [groups].flat().flatMap((written: unknown) => {
      const { hooks, ...group } = isRecord(written) && 'hooks' in written ? written : { hooks: written };
      return [hooks].flat().map((hook: unknown) => ({ event, group, hook }));
    }),
  );
}

function describeHook(hook: unknown): string {
  return isRecord(hook) && typeof hook.command === 'string' && !('args' in hook)
    ? hook.command
    : maskText(JSON.stringify(hook));
}
