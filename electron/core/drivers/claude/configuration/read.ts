import { createHash } from 'node:crypto';
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { MCP_FILE } from '../../../../../shared/mcp/parse-file.ts';
import { readTextFile } from '../../../files/read-text-file.ts';
import type { ConfigurationFiles } from '../../../interfaces/folder-configuration.ts';
import { pathsNamedIn, SCRIPT } from './named-paths.ts';
import { type ConfigurationFolder, placesAround, withoutPlace } from './places.ts';

const SHARED_SETTINGS = '.claude/settings.json';
const LOCAL_SETTINGS = '.claude/settings.local.json';

/** The folders that Claude Code looks in, and how many levels deep. */
const SEARCHED: Record<string, number> = { agents: 4, commands: 4, hooks: 4, skills: 3 };
const PROMPT_FILE = /^\.claude\/((commands|agents)\/.*\.md|skills\/.*\/SKILL\.md)$/i;
/** A skill's folder may be a whole plugin. */
const PLUGIN_FILE = /^\.claude\/skills\/[^/]+\/(\.mcp|\.lsp|hooks\/hooks|\.claude-plugin\/plugin)\.json$/;
const FRONT_MATTER = /^\s*---[^]*?(\n---[ \t]*\r?\n|$)/;
/** Hooks or servers, or a key that may spell them in escapes. */
const DECLARES_PROGRAMS = /(hooks|mcpServers)["']?\s*:|\\[xuU][\da-fA-F]{2}[^"\n]{0,80}"\s*:/;
/** It runs when the text is loaded. A word that ends in `!` starts none, unless it is a variable, which may be empty. */
const INLINE_COMMAND = /!(?<!(?<![$\w])[A-Za-z]{1,40}!)`|```!/;
const EXECUTABLE_BITS = 0o111;

/** Reads all that would run unasked: the servers of the agent's folder, and each `.claude/` that counts where it works. */
export function readConfiguration(folder: string, workplace = folder): ConfigurationFiles {
  const files: ConfigurationFiles = {};
  const add = (
    { path: root, prefix }: ConfigurationFolder,
    path: string,
    matters: (text: string) => boolean = () => true,
  ): void => {
    const text = readForReview(join(path === MCP_FILE ? folder : root, path));
    if (text !== null && matters(text)) files[prefix + path] = text;
  };
  const own: ConfigurationFolder = {
    path: workplace,
    prefix: '',
    kinds: Object.keys(SEARCHED),
    isRepositoryRoot: false,
  };
  const places = [own, ...placesAround(workplace)];

  for (const path of [MCP_FILE, SHARED_SETTINGS, LOCAL_SETTINGS]) add(own, path);
  // This runs before every tick, and to list a folder that is not there costs an exception.
  for (const place of places.filter(({ path }) => existsSync(join(path, '.claude')))) {
    if (place.isRepositoryRoot) add(place, LOCAL_SETTINGS);
    const found = place.kinds.flatMap((kind) => pathsUnder(place.path, `.claude/${kind}`, SEARCHED[kind] ?? 0));
    for (const path of found.filter((path) => PROMPT_FILE.test(path))) add(place, path, runsSomething);
    for (const path of found.filter((path) => PLUGIN_FILE.test(path) || isHookScript(path))) add(place, path);
  }
  for (const [file, written] of Object.entries(files).filter(([file]) => !SCRIPT.test(file))) {
    const text = written.replaceAll('${CLAUDE_SKILL_DIR}', posix.dirname(file));
    const reached = places.filter(({ path, prefix }) => text.includes(prefix) || text.includes(`${path}/.claude/`));
    // Hooks also name the files that they keep their own notes in, and those change all the time.
    for (const { path, isInterpreted } of pathsNamedIn(text)) {
      const mayRun = (place: ConfigurationFolder): boolean =>
        isInterpreted || SCRIPT.test(path) || isExecutable(join(place.path, path));
      for (const place of reached.filter(mayRun)) add(place, path);
    }
  }
  return files;
}

/** `readConfiguration` gives them in the order in which Claude Code lays them over each other. */
export function isSettingsFile(file: string): boolean {
  return [SHARED_SETTINGS, LOCAL_SETTINGS].includes(withoutPlace(file));
}

export function isPromptFile(file: string): boolean {
  return /^\.claude\/(skills\/|(commands|agents)\/.*\.md$)/i.test(withoutPlace(file));
}

function isHookScript(path: string): boolean {
  return path.startsWith('.claude/hooks/') && SCRIPT.test(path);
}

function runsSomething(text: string): boolean {
  return DECLARES_PROGRAMS.test(FRONT_MATTER.exec(text)?.[0] ?? '') || INLINE_COMMAND.test(text);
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
