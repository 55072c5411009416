import { join, resolve } from 'node:path';
import { problemOf } from '../../../shared/mcp/diagnostic.ts';
import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { secretsIn, secretsOfServer } from '../../../shared/mcp/secrets.ts';
import type { ServerConfig } from '../../../shared/mcp/server-config.ts';
import { ok, type Problem, type Result } from '../../../shared/problem.ts';
import { expandServer, unsetVariables, type VariableContext } from './expand-variables.ts';

export interface LoadedServers {
  /** Ready for the child. A disabled server is in neither this nor `unusable`. */
  servers: Record<string, Record<string, unknown>>;
  unusable: Record<string, Problem>;
  secrets: string[];
}

export function loadServers(text: string | null, context: VariableContext): Result<LoadedServers> {
  const file = parseMcpFile(text ?? '{}');
  if (file.fatal) return { ok: false, problem: problemOf(file.fatal, join(context.folder, MCP_FILE)) };

  const servers = new Map<string, Record<string, unknown>>();
  const unusable = new Map<string, Problem>();
  const secrets: string[] = [];
  for (const entry of file.servers) {
    const { config, variables } = expandServer(entry.config, context);
    secrets.push(...secretsOfServer(config), ...[...variables].flatMap(([name, value]) => secretsIn(name, value)));
    if (entry.disabled) continue;

    const diagnostics = [...entry.diagnostics, ...unsetVariables(entry, file.text, context)];
    const mistake = diagnostics.find(({ severity }) => severity === 'error');
    const problem = mistake ? problemOf(mistake, MCP_FILE) : launchProblem(entry.name, config);
    if (problem) unusable.set(entry.name, problem);
    else servers.set(entry.name, forChild(config, context.folder));
  }
  return ok({
    servers: Object.fromEntries(servers),
    unusable: Object.fromEntries(unusable),
    secrets: [...new Set(secrets)],
  });
}

/** Claude Code ignores `cwd` and rejects `streamable-http` here, so both are translated. */
function forChild(config: ServerConfig, folder: string): Record<string, unknown> {
  const { type = 'stdio', command = '', args = [], env = {}, cwd, headers, ...rest } = config;
  if (type === 'stdio') {
    const launch = cwd === undefined ? { command, args } : launchIn(resolve(folder, cwd), command, args);
    return { ...rest, type, ...launch, env };
  }
  const trimmed = Object.entries(headers ?? {}).map(([name, value]) => [name, value.trim()] as const);
  return {
    ...rest,
    type: type === 'streamable-http' ? 'http' : type,
    ...(headers && { headers: Object.fromEntries(trimmed) }),
  };
}

/** On Windows `launchIn` goes through cmd.exe, which would run what follows an `&`. */
function launchProblem(name: string, { type = 'stdio', cwd, command = '', args = [] }: ServerConfig): Problem | null {
  const usesCmd = process.platform === 'win32' && type === 'stdio' && cwd !== undefined;
  if (!usesCmd || ![cwd, command, ...args].some((word) => /[&|<>^%"]/.test(word))) return null;
  return {
    code: 'invalid-entry',
    cause: `On Windows, "${name}" cannot have both a "cwd" and one of & | < > ^ % " in its command line.`,
    remedy: 'Remove "cwd", or pass that value in "env".',
  };
}

function launchIn(cwd: string, command: string, args: string[]): { command: string; args: string[] } {
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/d', '/c', 'cd', '/d', cwd, '&&', command, ...args] }
    : { command: '/bin/sh', args: ['-c', 'cd "$0" && exec "$@"', cwd, command, ...args] };
}
