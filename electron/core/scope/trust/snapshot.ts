import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { MCP_FILE } from '../../../../shared/mcp/parse-file.ts';
import { readTextFile } from '../read-text-file.ts';

/** The text of each file that may run something, by its path in the folder. */
export type Snapshot = Record<string, string>;

/** In the order in which Claude Code lays them over each other. */
export const SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json'];

/** The folders that Claude Code looks in, and how many levels deep. */
const SEARCHED = { agents: 4, commands: 4, hooks: 4, skills: 3 };
const PROMPT_FILE = /^\.claude\/((commands|agents)\/.*\.md|skills\/.*\/SKILL\.md)$/i;
/** A skill's folder may be a whole plugin. */
const PLUGIN_FILE = /^\.claude\/skills\/[^/]+\/(\.mcp|\.lsp|hooks\/hooks|\.claude-plugin\/plugin)\.json$/;
const HOOK_SCRIPT = /^\.claude\/hooks\/.*\.(sh|bash|zsh|[mc]?js|ts|py|rb|pl|ps1)$/;
/** Front matter that declares hooks or servers, or a shell command that runs when the text is loaded. */
const RUNS_SOMETHING = /^\s*---[^]*?(hooks|mcpServers)["']?\s*:|!`|```!/;
/** A path in `.claude/` that a command names. What follows `>` is its output, not its program. */
const NAMED_PATH = /(>\s*\S*?)?(\.claude\/[\w@./-]*\w)/g;
const DATA_FILE = /\.(log|txt|jsonl?|csv|db|lock|md)$/;

/** Reads all that would run unasked: the servers of the agent's folder, and the `.claude/` of where it works. */
export function takeSnapshot(folder: string, workplace = folder): Snapshot {
  const snapshot: Snapshot = {};
  const add = (path: string, matters: (text: string) => boolean = () => true): void => {
    const text = readForReview(join(path === MCP_FILE ? folder : workplace, path));
    if (text !== null && matters(text)) snapshot[path] = text;
  };
  const found = Object.entries(SEARCHED).flatMap(([name, levels]) => pathsUnder(workplace, `.claude/${name}`, levels));

  for (const path of [MCP_FILE, ...SETTINGS_FILES]) add(path);
  for (const path of found.filter((path) => PROMPT_FILE.test(path))) add(path, (text) => RUNS_SOMETHING.test(text));
  const named = Object.values(snapshot).flatMap(scriptsNamedIn);
  for (const path of [...found.filter((path) => PLUGIN_FILE.test(path) || HOOK_SCRIPT.test(path)), ...named]) add(path);
  return snapshot;
}

export function isPromptFile(path: string): boolean {
  return /^\.claude\/(skills\/|(commands|agents)\/.*\.md$)/.test(path);
}

export function scriptsNamedIn(text: string): string[] {
  return [...text.matchAll(NAMED_PATH)]
    .filter(([, redirection]) => redirection === undefined)
    .map(([, , path = '']) => posix.normalize(path))
    .filter((path) => path.startsWith('.claude/') && !DATA_FILE.test(path));
}

/** Follows links, by which people share skills. Node's own recursive listing and globbing do not. */
function pathsUnder(folder: string, path: string, levels: number): string[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(join(folder, path), { withFileTypes: true });
  } catch {
    return [];
  }
  return entries.flatMap((entry) => {
    const inner = `${path}/${entry.name}`;
    const descends = levels > 1 && !entry.isFile() && !['node_modules', '.git'].includes(entry.name);
    return descends ? [inner, ...pathsUnder(folder, inner, levels - 1)] : inner;
  });
}

/** What cannot be shown as text, such as a compiled hook, still has to be noticed when it changes. */
function readForReview(path: string): string | null {
  const text = readTextFile(path);
  if (text.ok) return text.value;
  try {
    if (!statSync(path).isFile()) return null;
    const digest = createHash('sha256').update(readFileSync(path)).digest('hex');
    return `This file is too large to show, or is not UTF-8 text. SHA-256: ${digest}\n`;
  } catch {
    return null;
  }
}
