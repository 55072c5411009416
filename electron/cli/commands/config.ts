import path from 'node:path';
import type { Command } from 'commander';
import { nearest } from '../../../shared/explain-issues.ts';
import { type SettingKey, settingsSchema } from '../../../shared/settings.ts';
import { withApi } from '../connection.ts';
import { must, wrongUsage } from '../failure.ts';
import { print, printTable } from '../terminal.ts';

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
  const settings = must(await withApi('edit', (api) => api.call('settings.set', { changes })));
  print(`${key} is now ${show(settings[key])}.`);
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
  if (key === 'claudePath' && /^[^~].*[/\\]/.test(text)) return path.resolve(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function show(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
