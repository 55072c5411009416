import { z } from 'zod';
import { isRecord } from './json-tree.ts';

export const TRANSPORTS = ['stdio', 'http', 'streamable-http', 'sse', 'ws'] as const;

/** `${NAME}` or `${NAME:-default}`, where the default may hold variables of its own. */
export const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-((?:[^{}]|\{[^{}]*\})*))?\}/g;

const textMap = z.record(z.string(), z.string());

/** The keys that decide how a server runs. All others are kept in the file and otherwise ignored. */
export const serverConfigSchema = z
  .object({
    type: z.enum(TRANSPORTS),
    command: z.string(),
    args: z.array(z.string()),
    env: textMap,
    cwd: z.string(),
    url: z.string(),
    headers: textMap,
    headersHelper: z.string(),
    oauth: z.record(z.string(), z.unknown()),
    timeout: z.number(),
    alwaysLoad: z.boolean(),
  })
  .partial();

export type ServerConfig = z.infer<typeof serverConfigSchema>;

/** The keys of an entry that are well formed, so that even a broken entry can be shown. */
export function wellFormedPart(entry: unknown): ServerConfig {
  if (!isRecord(entry)) return {};
  const broken = serverConfigSchema.safeParse(entry).error?.issues.map(({ path }) => path[0]) ?? [];
  return serverConfigSchema.parse(Object.fromEntries(Object.entries(entry).filter(([key]) => !broken.includes(key))));
}

export function looksLikeServer(value: unknown): boolean {
  return (
    isRecord(value) && ['command', 'url', 'serverUrl', 'httpUrl', 'type'].some((key) => typeof value[key] === 'string')
  );
}
