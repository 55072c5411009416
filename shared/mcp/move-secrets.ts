import { editMcpText } from './edit-file.ts';
import { isRecord } from './json-tree.ts';
import { parseMcpFile, type ServerEntry } from './parse-file.ts';
import { MIN_SECRET_LENGTH, secretsIn, secretsInArgument, secretsOfServer } from './secrets.ts';
import { VARIABLE, type ServerConfig } from './server-config.ts';

/** The values of variables, by name. */
export type KeptSecrets = Record<string, string>;

export interface McpSave {
  text: string;
  /** What was on disk when the draft began. Null for no file. */
  base: string | null;
  /** The servers whose secrets the person wants in the file. */
  leaveSecretsIn?: string[];
}

/** Gives the `${VAR}` for a secret. `hint` is the name that it should get if that is free. */
type Keep = (secret: string, hint: string) => string;

/** Puts a variable in place of each secret that the save adds. One that the file held before stays where it is. */
export function moveSecretsOut(save: McpSave, before: KeptSecrets): { text: string; kept: KeptSecrets } {
  const old = parseMcpFile(save.base ?? '').servers;
  const held = old.flatMap(({ config }) => secretsOfServer(config));
  const kept = new Map(Object.entries(before));
  const taken = new Set(variablesIn(save.text));
  let { text } = save;

  for (const entry of parseMcpFile(text).servers) {
    if (!isRecord(entry.written) || save.leaveSecretsIn?.includes(entry.name)) continue;
    // Only a value that this very server has just given up may be overwritten.
    const own = variablesIn(JSON.stringify(old.find(({ name }) => name === entry.name)?.config ?? {}));
    const keep: Keep = (secret, hint) => {
      const isFree = (name: string): boolean =>
        kept.get(name) === secret || (!taken.has(name) && (!kept.has(name) || own.includes(name)));
      const name = freeName(hint, entry.name, isFree);
      kept.set(name, secret);
      taken.add(name);
      return `\${${name}}`;
    };
    const isNew = (secret: string): boolean => !held.includes(secret);
    const moved = withVariables(entry, isNew, keep);
    const edited = editMcpText(text, { type: 'set', name: entry.name, entry: { ...entry.written, ...moved } });
    if (edited.ok) text = edited.value;
  }
  return { text, kept: Object.fromEntries(kept) };
}

export function variablesIn(text: string): string[] {
  const names = [...text.matchAll(VARIABLE)].flatMap(([, name = '', fallback = '']) => [
    name,
    ...variablesIn(fallback),
  ]);
  return [...new Set(names)];
}

function withVariables(
  { name: server, config }: ServerEntry,
  isNew: (secret: string) => boolean,
  keep: Keep,
): ServerConfig {
  const { env, headers, args, url, oauth } = config;
  const inPlace = (value: string, secrets: string[], hint: string): string =>
    secrets.filter(isNew).reduce((rest, secret) => replaceSecret(rest, secret, () => keep(secret, hint)), value);
  const inMap = (map: Record<string, string>, hintFor: (name: string) => string): Record<string, string> =>
    Object.fromEntries(
      Object.entries(map).map(([name, value]) => [name, inPlace(value, secretsIn(name, value), hintFor(name))]),
    );
  const inArgument = (arg: string, previous = ''): string =>
    inPlace(arg, secretsInArgument(arg, previous), /^([A-Z_\d]+)=/.exec(arg)?.[1] ?? `${server}_TOKEN`);

  const secret = oauth?.clientSecret;
  return {
    ...(env && { env: inMap(env, (name) => (env[name]?.includes('://') ? `${name}_SECRET` : name)) }),
    ...(headers && { headers: inMap(headers, (name) => `${server}_${name.replace(/^authorization$/i, 'TOKEN')}`) }),
    ...(args && { args: args.map((arg, index) => inArgument(arg, args[index - 1])) }),
    ...(url !== undefined && { url: inArgument(url) }),
    ...(typeof secret === 'string' && {
      oauth: { ...oauth, clientSecret: inPlace(secret, secretsIn('secret', secret), `${server}_CLIENT_SECRET`) },
    }),
  };
}

function replaceSecret(value: string, secret: string, variable: () => string): string {
  // A password may be short, or the same word as the user or the scheme.
  if (value.includes(`:${secret}@`)) return value.replace(`:${secret}@`, () => `:${variable()}@`);
  return secret.length < MIN_SECRET_LENGTH ? value : value.replaceAll(secret, variable);
}

function freeName(hint: string, server: string, isFree: (name: string) => boolean): string {
  const [plain, prefix] = [asVariable(hint), asVariable(`${server}_`)];
  const stem = plain.startsWith(prefix) ? plain : prefix + plain;
  let name = isFree(plain) ? plain : stem;
  for (let number = 2; !isFree(name); number++) name = `${stem}_${number}`;
  return name;
}

function asVariable(text: string): string {
  return text
    .replace(/\W/g, '_')
    .replace(/^(?=\d|$)/, '_')
    .toUpperCase();
}
