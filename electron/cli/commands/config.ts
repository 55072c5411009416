import path from 'node:path';
import type { Command } from 'commander';
import type { ApiClient } from '../../../shared/api/contract.ts';
import { nearest } from '../../../shared/explain-issues.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { type SettingKey, settingsSchema } from '../../../shared/settings.ts';
import { withApi } from '../connection.ts';
import { must, wrongUsage } from '../failure.ts';
import { chosenMachine } from '../machines/on-machine.ts';
import { print, printError, printTable } from '../terminal.ts';

const KEYS = settingsSchema.keyof().options;

export function addConfigCommand(program: Command): void {
  program
    .command('config [key] [value]')
    .description("list, show or set the app's settings; null lifts a limit")
    .action((key?: string, value?: string) => {
      if (key === undefined) return listSettings();
      return value === undefined ? showSetting(knownKey(key)) : changeSetting(knownKey(key), value);
    });
}

async function listSettings(): Promise<void> {
  const settings = must(await withApi('read', (api) => api.call('settings.get', {})));
  const rows = KEYS.map((key) => [key, show(settings[key]), settingsSchema.shape[key].description ?? '']);
  printTable(['KEY', 'VALUE', 'MEANING'], rows);
}

async function showSetting(key: SettingKey): Promise<void> {
  print(show(must(await withApi('read', (api) => api.call('settings.get', {})))[key]));
}

async function changeSetting(key: SettingKey, text: string): Promise<void> {
  const changes = { [key]: parseValue(key, text) };
  await withApi('edit', async (api) => {
    print(`${key} is now ${show(must(await api.call('settings.set', { changes }))[key])}.`);
    if (key === 'claudePath') await warnOfClaude(api);
  });
}

/** A path that was accepted may still be overridden, or lead to a release that is too old. */
async function warnOfClaude(api: ApiClient): Promise<void> {
  if (process.env.TICKWORK_CLAUDE && !chosenMachine()) printError('TICKWORK_CLAUDE is set here, and wins over it.');
  const { claude } = must(await api.call('app.doctor', {}));
  if (!claude.ok) printError(describeProblem(claude.problem));
}

function knownKey(key: string): SettingKey {
  const known = KEYS.find((candidate) => candidate === key);
  if (known) return known;
  throw wrongUsage(
    `There is no setting "${key}".`,
    `The nearest is "${nearest(key, KEYS) ?? ''}"; \`tickwork config\` lists them all.`,
  );
}

function parseValue(key: SettingKey, text: string): unknown {
  // The supervisor runs in another folder than this command.
  if (key === 'claudePath' && !chosenMachine() && /^[^~].*[/\\]/.test(text)) return path.resolve(text);
  const value = parseJson(text);
  if (value === undefined) return text;
  // For a setting that takes text, `123` and `true` are text.
  const schema = settingsSchema.shape[key];
  return !schema.safeParse(value).success && schema.safeParse(text).success ? text : value;
}

function show(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
