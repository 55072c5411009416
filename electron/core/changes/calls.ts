import { relative, resolve, sep } from 'node:path';
import { ANY_HOST, type UndoReport } from '../../../shared/api/changes.ts';
import type { EventOf, TimelineEvent } from '../../../shared/events.ts';
import { OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import { rulesOf, type SandboxSetting } from '../../../shared/sandbox/rules.ts';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { isInside, realPath } from '../files/real-path.ts';
import { type Path, pathOf } from './paths.ts';

type Call = EventOf<'tool-call'>;

const WRITES_ALL_NAMED =
  /^(rm|rmdir|mv|touch|tee|chmod|truncate|unlink|git (rm|mv|restore)|(sed|perl)( \S+)* -\w*i\S*)( |$)/;
const WRITES_LAST_NAMED = /^(cp|ln|install) /;
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"';&|<>()])+|>+|[;&|\n()]/g;
const URL_HOST = /\b(?:https?|ssh|git|ftp|wss?):\/\/(?:[^\s/@]*@)?([\w.-]+)/gi;

/** Those that were let run. */
export function callsIn(events: TimelineEvent[]): Call[] {
  const denied = new Set(events.flatMap((event) => (event.type === 'denied' ? event.id : [])));
  return events.flatMap((event) => (event.type === 'tool-call' && !denied.has(event.id) ? event : []));
}

/** The files and folders that these calls name as written. In doubt one is left out, which only has a person look at it. */
export function plainlyWritten(calls: Call[], folder: string): Set<Path> {
  const named = calls.flatMap(({ tool, input }) => {
    const effect = findBuiltIn(tool)?.effect;
    if (effect === 'runs-commands')
      return typeof input.command === 'string' ? writtenByCommand(input.command, folder) : [];
    const path = input.file_path ?? input.notebook_path;
    return effect === 'writes' && typeof path === 'string' ? resolve(folder, path) : [];
  });
  const inside = named
    .flatMap((path) => [path, realPath(path)])
    .filter((path) => isInside(folder, path))
    .map((path) => relative(folder, path));
  return new Set(inside.filter((path) => path !== '').map((path) => pathOf(path.replaceAll(sep, '/'))));
}

/** `openHosts` are those that a command reaches with no question, and so with no trace. */
export function beyondReach(events: TimelineEvent[], openHosts: string[]): UndoReport['beyondReach'] {
  const calls = callsIn(events);
  const notices = events.filter((event) => event.type === 'notice');
  const stopped = new Set(notices.flatMap(({ stop }) => (stop?.remedy?.list === 'hosts' ? stop.remedy.values : [])));
  const hosts = [
    ...calls.flatMap(({ input }) => hostsIn(input.url)),
    ...calls.flatMap(({ input }) => hostsIn(input.command)).filter((host) => !stopped.has(host)),
    ...notices.flatMap(({ allowedHost }) => allowedHost ?? []),
  ];
  const mcpCalls = calls.flatMap(({ mcp }) => (mcp && mcp.server !== OWN_SERVER ? { ...mcp, count: 1 } : []));
  const ranCommands = calls.some(({ tool }) => findBuiltIn(tool)?.effect === 'runs-commands');
  return joinReach([{ mcpCalls, hosts, openHosts: ranCommands ? openHosts : [] }]);
}

export function hostsOpenTo(sandbox: SandboxSetting): string[] {
  const rules = rulesOf(sandbox);
  return rules === null || rules.outside.length > 0 ? [ANY_HOST] : rules.hosts;
}

export function joinReach(parts: UndoReport['beyondReach'][]): UndoReport['beyondReach'] {
  const byTool = new Map<string, UndoReport['beyondReach']['mcpCalls'][number]>();
  for (const call of parts.flatMap(({ mcpCalls }) => mcpCalls)) {
    const key = JSON.stringify([call.server, call.name]);
    byTool.set(key, { ...call, count: call.count + (byTool.get(key)?.count ?? 0) });
  }
  const all = (key: 'hosts' | 'openHosts'): Set<string> => new Set(parts.flatMap((part) => part[key]));
  return {
    mcpCalls: [...byTool.values()],
    hosts: [...all('hosts')],
    openHosts: [...all('openHosts').difference(all('hosts'))],
  };
}

function hostsIn(text: unknown): string[] {
  return typeof text === 'string' ? [...text.matchAll(URL_HOST)].map(([, host = '']) => host.toLowerCase()) : [];
}

function writtenByCommand(line: string, folder: string): string[] {
  const written: string[] = [];
  let cwd = folder;
  for (const { words, targets } of commandsIn(line)) {
    const command = words.join(' ');
    if (words[0] === 'cd') cwd = resolve(cwd, words[1] ?? '');
    if (WRITES_ALL_NAMED.test(command)) targets.push(...words.slice(1).filter((word) => !word.startsWith('-')));
    if (WRITES_LAST_NAMED.test(command)) targets.push(...words.slice(-1));
    written.push(...targets.map((target) => resolve(cwd, target)));
  }
  return written;
}

/** `targets` are what its output is sent to. */
function commandsIn(line: string): { words: string[]; targets: string[] }[] {
  const commands: { words: string[]; targets: string[] }[] = [{ words: [], targets: [] }];
  let previous = '';
  for (const [token] of line.matchAll(WORD)) {
    if (/^[;&|\n()]$/.test(token)) commands.push({ words: [], targets: [] });
    else if (!token.startsWith('>'))
      commands.at(-1)?.[previous.startsWith('>') ? 'targets' : 'words'].push(token.replaceAll(/["']/g, ''));
    previous = token;
  }
  return commands;
}
