import { fail, type Failure } from '../../../shared/problem.ts';
import { MIGRATIONS } from './migrations.ts';

interface Migrated {
  path: string;
  exec: (sql: string) => void;
  number: (sql: string) => number;
  transaction: (work: () => void) => void;
}

export function migrate(database: Migrated): void {
  while (formatVersion(database) < MIGRATIONS.length) {
    database.transaction(() => {
      // Read again under the write lock: another process may have just done this step.
      const version = formatVersion(database);
      const script = MIGRATIONS[version];
      if (script !== undefined) database.exec(`${script}; PRAGMA user_version = ${String(version + 1)}`);
    });
  }
}

export function refuseNewer(database: Migrated): Failure | null {
  const version = formatVersion(database);
  if (version <= MIGRATIONS.length) return null;
  return fail(
    'database-newer',
    `The database ${database.path} was written by a newer Tickwork (format ${String(version)}; this one reads up to ${String(MIGRATIONS.length)}).`,
    'Update Tickwork, or set TICKWORK_HOME to another folder. Nothing was changed.',
  );
}

function formatVersion(database: Migrated): number {
  return database.number('PRAGMA user_version');
}
