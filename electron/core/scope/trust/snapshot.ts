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
const SCRIPT = /\.(sh|bash|zsh|[mc]?js|ts|py|rb|pl|ps1|cmd|bat|exe)$/;
/** Front matter that declares hooks or servers (or may, in escapes), or a shell command that runs when the text is loaded. */
const RUNS_SOMETHING = /^\s*---[^]*?((hooks|mcpServers)["']?\s*:|\\[xuU][\da-fA-F]{2}[^"\n]{0,80}"\s*:)|!`|```!/;
/** A path in `.claude/`, and the interpreter in front of it, if any. */
const NAMED_PATH = /((?<![\w.-])(?:(?:ba|z)?sh|source|\.|node|python3?|ruby|perl) \S{0,80}?)?(\.claude\/[\w@./-]*\w)/g;
const EXECUTABLE_BITS = 0o111;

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
  const named = Object.entries(snapshot).flatMap(([file, text]) =>
    pathsNamedIn(text.replaceAll('${CLAUDE_SKILL_DIR}', posix.dirname(file))),
  );
  const isHookScript = (path: string): boolean => path.startsWith('.claude/hooks/') && SCRIPT.test(path);
  for (const path of found.filter((path) => PLUGIN_FILE.test(path) || isHookScript(path))) add(path);
  // Hooks also name the files that they keep their own notes in, and those change all the time.
  for (const { path, isInterpreted } of named) {
    if (isInterpreted || SCRIPT.test(path) || isExecutable(join(workplace, path))) add(path);
  }
  return snapshot;
}

export function isPromptFile(path: string): boolean {
  return /^\.claude\/(skills\/|(commands|agents)\/.*\.md$)/.test(path);
}

export function pathsNamedIn(text: string): { path: string; isInterpreted: boolean }[] {
  return [...text.matchAll(NAMED_PATH)]
    .map(([, interpreter, path = '']) => ({ path: posix.normalize(path), isInterpreted: interpreter !== undefined }))
    .filter(({ path }) => path.startsWith('.claude/'));
}

function isExecutable(path: string): boolean {
  try {
    return (statSync(path).mode & EXECUTABLE_BITS) !== 0;
  } catch {
    return false;
  }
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
