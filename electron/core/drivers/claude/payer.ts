import { createHash } from 'node:crypto';
import { z } from 'zod';
import { parseJson } from '../../../../shared/parse-json.ts';
import type { Payer } from '../../../../shared/status.ts';
import type { RunCommand, Spawner } from '../../process/spawner.ts';

/** Says where the credentials come from, and holds none of them. */
export const accountSchema = z.object({
  tokenSource: z.string().optional(),
  apiKeySource: z.string().optional(),
  subscriptionType: z.string().optional(),
  email: z.string().nullish(),
  organization: z.string().nullish().catch(null),
  apiProvider: z.string().default('firstParty'),
});

const authStatusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string(),
  apiProvider: z.string().default('firstParty'),
  apiKeySource: z.string().optional(),
});

export interface ClaudeAt {
  spawner: Pick<Spawner, 'run'>;
  command: Pick<RunCommand, 'file' | 'cwd' | 'env'>;
}

const KEY_VARIABLES = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];
const ACCOUNT_VARIABLES = [
  ...KEY_VARIABLES,
  'CLAUDE_CODE_OAUTH_TOKEN',
  'ANTHROPIC_BASE_URL',
  'CLAUDE_CONFIG_DIR',
  'HOME',
];
const LOGINS = ['claude.ai', 'CLAUDE_CODE_OAUTH_TOKEN'];
const CLOUDS: Partial<Record<string, string>> = {
  bedrock: 'Amazon Bedrock',
  vertex: 'Google Vertex AI',
  foundry: 'Microsoft Foundry',
};
const AUTH_STATUS_TIMEOUT_MS = 20_000;

/** From a child's answer to `initialize`. */
export async function payerOf(account: z.output<typeof accountSchema>, claude: ClaudeAt): Promise<Payer> {
  const { apiProvider, apiKeySource, tokenSource = 'none', subscriptionType } = account;
  if (apiProvider !== 'firstParty')
    return { kind: 'cloud', label: CLOUDS[apiProvider] ?? apiProvider, overridesLogin: false };
  const hasLogin = LOGINS.includes(tokenSource) || subscriptionType !== undefined;
  if (tokenSource === 'ANTHROPIC_AUTH_TOKEN') return apiKey(tokenSource, await hasLoginBehindKey(claude));
  if (apiKeySource !== undefined && apiKeySource !== 'none') return apiKey(apiKeySource, hasLogin);
  if (hasLogin) return { kind: 'subscription', label: 'subscription', overridesLogin: false };
  if (tokenSource !== 'none') return apiKey(tokenSource, false);
  return { kind: 'nobody', label: 'not signed in', overridesLogin: false };
}

/** Without a child. Null when `claude` does not say. */
export async function askPayer(claude: ClaudeAt): Promise<Payer | null> {
  const status = await authStatus(claude);
  if (status === null) return null;
  const { apiProvider, apiKeySource, loggedIn } = status;
  if (apiProvider === 'firstParty' && apiKeySource !== undefined)
    return apiKey(apiKeySource, await hasLoginBehindKey(claude));
  const tokenSource = claude.command.env.ANTHROPIC_AUTH_TOKEN
    ? 'ANTHROPIC_AUTH_TOKEN'
    : loggedIn
      ? 'claude.ai'
      : 'none';
  return payerOf({ apiProvider, tokenSource }, claude);
}

/** Equal for children that bill the same account, and tells nothing about it. */
export function accountKey(env: Record<string, string>, account: z.output<typeof accountSchema>): string {
  const facts = JSON.stringify([account, ...ACCOUNT_VARIABLES.map((name) => env[name])]);
  return createHash('sha256').update(facts).digest('hex').slice(0, 16);
}

function apiKey(source: string, overridesLogin: boolean): Payer {
  return { kind: 'api-key', label: `API key (${source})`, overridesLogin };
}

async function hasLoginBehindKey({ spawner, command }: ClaudeAt): Promise<boolean> {
  const env = Object.fromEntries(Object.entries(command.env).filter(([name]) => !KEY_VARIABLES.includes(name)));
  const status = await authStatus({ spawner, command: { ...command, env } });
  return status !== null && status.loggedIn && status.apiKeySource === undefined;
}

async function authStatus({ spawner, command }: ClaudeAt): Promise<z.output<typeof authStatusSchema> | null> {
  const { stdout } = await spawner.run({ ...command, args: ['auth', 'status'], timeoutMs: AUTH_STATUS_TIMEOUT_MS });
  return authStatusSchema.safeParse(parseJson(stdout)).data ?? null;
}
