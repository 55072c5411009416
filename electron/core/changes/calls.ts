import { relative, resolve, sep } from 'node:path';
import type { UndoReport } from '../../../shared/api/changes.ts';
import type { EventOf, TimelineEvent } from '../../../shared/events.ts';
import { OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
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

export function beyondReach(calls: Call[]): UndoReport['beyondReach'] {
  const addresses = calls.flatMap(({ input }) => [input.url, input.command].filter((text) => typeof text === 'string'));
  const hosts = addresses.flatMap((text) => [...text.matchAll(URL_HOST)].map(([, host = '']) => host.toLowerCase()));
  const mcpCalls = calls.flatMap(({ mcp }) => (mcp && mcp.server !== OWN_SERVER ? { ...mcp, count: 1 } : []));
  return joinReach([{ mcpCalls, hosts }]);
}

export function joinReach(parts: UndoReport['beyondReach'][]): UndoReport['beyondReach'] {
  const byTool = new Map<string, UndoReport['beyondReach']['mcpCalls'][number]>();
  for (const call of parts.flatMap(({ mcpCalls }) => mcpCalls)) {
    const key = JSON.stringify([call.server, call.name]);
    byTool.set(key, { ...call, count: call.count + (byTool.get(key)?.count ?? 0) });
  }
  return { mcpCalls: [...byTool.values()], hosts: [...new Set(parts.flatMap(({ hosts }) => hosts))] };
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
