import { z } from 'zod';
import { filledTextSchema } from '../agent/fields.ts';
import { isHostPattern, isThisMachine } from './hosts.ts';

const hostSchema = z
  .string()
  .refine(
    isHostPattern,
    'write a host such as "api.example.com", "*.example.com" or "localhost:8080", with no https://',
  )
  .meta({ examples: ['api.example.com', '*.example.com'] });

const pathSchema = filledTextSchema
  .max(4096, 'too long for a path')
  .refine((path) => !/[*?\0]/.test(path), 'name one folder or file, with no wildcard; all that is below it counts');

const patternSchema = filledTextSchema
  .refine((pattern) => !pattern.startsWith('Bash('), 'write the pattern alone, such as "docker *"')
  .refine((pattern) => !/^[\s*]+$/.test(pattern), 'this would be every command; write "sandbox": false for that');

const listOf = (item: z.ZodString): z.ZodDefault<z.ZodArray<z.ZodString>> => z.array(item).default(() => []);

const sandboxRulesSchema = z.strictObject({
  hosts: listOf(hostSchema).describe('Hosts that commands reach without asking.'),
  write: listOf(pathSchema).describe("Folders that can be written besides the agent's own."),
  read: listOf(pathSchema).describe('Paths that can be read although they hold credentials.'),
  outside: listOf(patternSchema).describe('Commands that run unconfined, as Bash patterns such as "docker *".'),
});

export const sandboxSchema = z.union([z.boolean(), sandboxRulesSchema], {
  error: 'write true, false, or lists under "hosts", "write", "read" and "outside"',
});

export type SandboxRules = z.output<typeof sandboxRulesSchema>;
export type SandboxSetting = z.output<typeof sandboxSchema>;

export const openingSchema = z.strictObject({ list: sandboxRulesSchema.keyof(), values: z.array(z.string()).min(1) });

/** Entries to add to one list of the `sandbox` key. */
export type Opening = z.output<typeof openingSchema>;

/** Null for an agent with no sandbox. */
export function rulesOf(setting: SandboxSetting): SandboxRules | null {
  if (setting === false) return null;
  return setting === true ? { hosts: [], write: [], read: [], outside: [] } : setting;
}

export function withOpening(setting: SandboxSetting, { list, values }: Opening): SandboxSetting {
  const rules = rulesOf(setting);
  return rules === null ? false : { ...rules, [list]: [...new Set([...rules[list], ...values])] };
}

export function withoutOpening(setting: SandboxSetting, { list, values }: Opening): SandboxSetting {
  const rules = rulesOf(setting);
  return rules === null ? false : { ...rules, [list]: rules[list].filter((value) => !values.includes(value)) };
}

/** A running process asks for each host that it does not know, so it needs no restart to reach more of them. */
export function onlyAddsHosts(before: SandboxSetting, after: SandboxSetting): boolean {
  const [old, next] = [rulesOf(before), rulesOf(after)];
  if (old === null || next === null) return false;
  // Its question names no port, and a command finds this machine only when told so at its start.
  const added = next.hosts.filter((host) => !old.hosts.includes(host) && !host.includes(':') && !isThisMachine(host));
  return JSON.stringify(withOpening(old, { list: 'hosts', values: added })) === JSON.stringify(next);
}
