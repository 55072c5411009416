import type { Database } from '../database.ts';
import { DamagedSegment } from './segments.ts';

/** The index holds nothing that the history does not, so it is cut back to before any damage, and `work` is run again. */
export function mendingIndex<Value>(database: Database, work: () => Value): Value {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof DamagedSegment)) throw error;
      const { source, firstKey } = error.segment;
      database.transaction(() => {
        database.run('DELETE FROM search_segments WHERE source = ? AND last_key >= ?', source, firstKey);
        database.run('UPDATE search_progress SET indexed_to = ? WHERE source = ?', firstKey - 1, source);
      });
    }
  }
}
