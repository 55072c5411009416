import { secretsIn } from '../../../shared/mcp/secrets.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import { nameIn, readEnvFile } from '../files/env-file.ts';
import { absolutePath } from '../files/real-path.ts';

export interface AgentEnvironment {
  env: Record<string, string>;
  secrets: string[];
  /** The names of the secrets that it only inherits, and that nobody gave to it. */
  inheritedSecrets: string[];
  /** The variables that its env file sets. */
  namesInFile: string[];
}

/** An inherited environment is full of harmless values, so there only the name marks a secret. */
const INHERITED_SECRET = /(TOKEN|SECRET|PASSWORD|_KEY)$/i;
/** As in `DATABASE_URL`. */
const URL_WITH_PASSWORD = /^[\w+:]+:\/\/[^/@:]*:[^/@]+@/;
/** The sandbox gives its commands its own values for these. */
const PROXY = /_PROXY$/i;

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
    inheritedSecrets: Object.entries(base)
      .filter(([name, value]) => INHERITED_SECRET.test(name) || (URL_WITH_PASSWORD.test(value) && !PROXY.test(name)))
      .map(([name]) => name)
      .filter((name) => !(name in fromFile.value) && !(name in agent.env)),
    namesInFile: Object.keys(fromFile.value),
    secrets: [...new Set(named.flatMap(([name, value]) => secretsIn(name, value)))],
  });
}
