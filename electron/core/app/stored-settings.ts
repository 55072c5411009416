import { ok, type Result } from '../../../shared/problem.ts';
import { type Settings, settingsSchema } from '../../../shared/settings.ts';
import { validate } from '../../../shared/validate.ts';
import type { Database } from '../store/database.ts';
import { readDocument, writeDocument } from '../store/documents.ts';

const SETTINGS_KEY = 'settings';

export class StoredSettings {
  current: Settings;
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
    // A setting from a later release is no reason to refuse the rest.
    this.current = readDocument(database, SETTINGS_KEY, settingsSchema.strip());
  }

  change(changes: Record<string, unknown>): Result<Settings> {
    const settings = validate(settingsSchema, { ...this.current, ...changes });
    if (!settings.ok) return settings;
    writeDocument(this.#database, SETTINGS_KEY, settings.value);
    this.current = settings.value;
    return ok(this.current);
  }
}
