import { parseEnv } from 'node:util';
import { secretsIn } from '../../../shared/mcp/secrets.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { readTextFile } from './read-text-file.ts';
import { absolutePath } from './real-path.ts';

export interface AgentEnvironment {
  env: Record<string, string>;
  secrets: string[];
}

/** An inherited environment is full of harmless values, so there only the name marks a secret. */
const INHERITED_SECRET = /(TOKEN|SECRET|PASSWORD|_KEY)$/i;

/** `env` wins over the env file, and that over what Tickwork inherited. */
export function agentEnvironment(
  base: Record<string, string>,
  agent: { folder: string; envFile: string | null; env: Record<string, string> },
): Result<AgentEnvironment> {
  const fromFile = agent.envFile === null ? ok({}) : readEnvFile(absolutePath(agent.envFile, agent.folder));
  if (!fromFile.ok) return fromFile;

  const named = [
    ...Object.entries(base).filter(([name]) => INHERITED_SECRET.test(name)),
    ...Object.entries<string>(fromFile.value),
    ...Object.entries(agent.env),
  ];
  const env = { ...base };
  for (const [name, value] of [fromFile.value, agent.env].flatMap(Object.entries<string>))
    env[nameIn(env, name)] = value;
  return ok({
    env,
    secrets: [...new Set(named.flatMap(([name, value]) => secretsIn(name, value)))],
  });
}

/** As this environment spells it. To Windows, `Path` and `PATH` are one variable. */
export function nameIn(env: Record<string, string>, name: string): string {
  if (process.platform !== 'win32') return name;
  return Object.keys(env).find((known) => known.toUpperCase() === name.toUpperCase()) ?? name;
}

export function readEnvFile(path: string): Result<Record<string, string>> {
  const text = readTextFile(path);
  if (!text.ok) return text;
  if (text.value === null) {
    return fail(
      'env-file-missing',
      `The env file ${path} does not exist.`,
      'Create it, or remove "envFile" from the agent.',
    );
  }
  // `trimStart` also drops a byte-order mark, which would become part of the first name.
  const entries = Object.entries(parseEnv(text.value.trimStart()));
  return ok(Object.fromEntries(entries.map(([name, value]) => [name, value ?? ''])));
}
