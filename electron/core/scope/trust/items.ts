import { isRecord, isTooDeep, parseJsonTree, valueOf } from '../../../../shared/mcp/json-tree.ts';
import { describeServer, maskText } from '../../../../shared/mcp/masking.ts';
import { MCP_FILE, parseMcpFile, type ServerEntry } from '../../../../shared/mcp/parse-file.ts';
import { secretMasker, secretsIn } from '../../../../shared/mcp/secrets.ts';
import type { ServerConfig } from '../../../../shared/mcp/server-config.ts';
import type { TrustItem } from '../../../../shared/scope/trust-review.ts';
import { digestOf } from '../digest.ts';
import { withoutPlace } from './places.ts';
import { isSettingsFile } from './snapshot.ts';

export interface Item extends TrustItem {
  /** The same for the same content, however the file around it is laid out. */
  digest: string;
}

/** Settings that run nothing. Any other counts, so that one added to Claude Code later is reviewed too. */
const INERT_SETTINGS = new Set(
  `$schema permissions model fallbackModel effortLevel alwaysThinkingEnabled outputStyle language theme attribution
  includeCoAuthoredBy includeGitInstructions cleanupPeriodDays respectGitignore spinnerTipsEnabled
  enableAllProjectMcpServers enabledMcpjsonServers disabledMcpjsonServers`.split(/\s+/),
);

/** Approval is by item, so a removal, a reordering or a return to an earlier version needs no new one. */
export function itemsIn(file: string, text: string): Item[] {
  const item = (kind: Item['kind'], name: string, detail: string, content: unknown): Item => {
    return { file, kind, name, detail, digest: digestOf([kind, kind === 'file' ? withoutPlace(name) : name, content]) };
  };
  if (file === MCP_FILE) {
    return parseMcpFile(text)
      .servers.filter(({ disabled }) => !disabled)
      .map((entry) => ({
        file,
        kind: 'server',
        name: entry.name,
        detail: whatRuns(entry.config),
        digest: serverDigest(entry),
      }));
  }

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

export function serverDigest({ name, config }: ServerEntry): string {
  return digestOf(['server', name, config]);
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

function whatRuns(config: ServerConfig): string {
  const { cwd, env = {}, headers = {}, headersHelper, oauth } = config;
  const helper = headersHelper === undefined ? '' : `, with headers from the command ${headersHelper}`;
  return [
    describeServer(config) + helper,
    ...(cwd === undefined ? [] : [`in ${cwd}`]),
    ...Object.entries(env).map(([name, value]) => `${name}=${maskValue(name, value)}`),
    ...Object.entries(headers).map(([name, value]) => `${name}: ${maskValue(name, value)}`),
    ...(oauth === undefined ? [] : [`OAuth ${maskText(JSON.stringify(oauth))}`]),
  ].join('\n');
}

function describeHook(hook: unknown): string {
  return isRecord(hook) && typeof hook.command === 'string' && !('args' in hook)
    ? hook.command
    : maskText(JSON.stringify(hook));
}

function maskValue(name: string, value: string): string {
  return secretMasker(secretsIn(name, value))(value);
}
