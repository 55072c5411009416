import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { McpCheck } from '../../../shared/api/scope.ts';
import { type Diagnostic, diagnosticAt } from '../../../shared/mcp/diagnostic.ts';
import { nodeAt } from '../../../shared/mcp/json-tree.ts';
import { parseMcpFile, type ServerEntry } from '../../../shared/mcp/parse-file.ts';
import { readEnvFile } from '../files/env-file.ts';
import { findProgram } from '../process/find-program.ts';
import { expandServer, unsetVariables, type VariableContext } from './expand-variables.ts';

const USUAL_ENV_FILE = '.env';

/** All that can be said of a text without starting a server. */
export function checkMcpText(text: string, context: VariableContext & { envFile: string | null }): McpCheck {
  const file = parseMcpFile(text);
  const enabled = file.servers.filter(({ disabled }) => !disabled);
  const unset = enabled.flatMap((entry) => unsetVariables(entry, text, context));
  const known = [...file.diagnostics, ...unset];
  const sound = enabled.filter(
    ({ name }) => !known.some(({ server, severity }) => server === name && severity === 'error'),
  );
  const unstartable = sound.flatMap((entry) => checkLaunch(entry, text, context) ?? []);

  const envFile = context.envFile === null ? readEnvFile(join(context.folder, USUAL_ENV_FILE)) : null;
  const missing = [...new Set(unset.map(({ variable }) => variable))];
  const variables = envFile?.ok ? missing.filter((name) => Object.hasOwn(envFile.value, name)) : [];
  return {
    diagnostics: [...known, ...unstartable].sort((a, b) => a.offset - b.offset),
    envFileOffer: variables.length > 0 ? { envFile: USUAL_ENV_FILE, variables } : null,
  };
}

/** Only a warning: the program may be built or installed before the agent starts. */
function checkLaunch(entry: ServerEntry, text: string, context: VariableContext): Diagnostic | null {
  const { type = 'stdio', command = '', cwd = '.', env } = expandServer(entry.config, context).config;
  if (type !== 'stdio') return null;
  const warn = (field: string, code: string, cause: string, remedy: string): Diagnostic =>
    diagnosticAt(text, nodeAt(entry.node, [field]) ?? entry.node, {
      severity: 'warning',
      server: entry.name,
      code,
      cause,
      remedy,
    });

  const folder = resolve(context.folder, cwd);
  if (!isFolder(folder))
    return warn('cwd', 'cwd-not-found', `The folder ${folder} does not exist.`, 'Create it, or correct "cwd".');

  const program = /[/\\]/.test(command) ? resolve(folder, command) : command;
  if (findProgram(program, env?.PATH ?? context.env.PATH ?? '') !== null) return null;
  const written = entry.config.command ?? '';
  if (/^\S+ +\S/.test(written) && !/^([A-Za-z]:|\/)/.test(written)) {
    const cause = `The "command" of "${entry.name}" holds arguments too, so it is not found.`;
    return warn('command', 'command-not-found', cause, 'Keep only the program there, and move the rest to "args".');
  }
  return warn(
    'command',
    'command-not-found',
    `The command ${written} was not found.`,
    'Install it, or give its full path.',
  );
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
