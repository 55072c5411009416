import { fail, ok, type Result } from '../../../shared/problem.ts';
import type { TextPart, TickText } from '../../../shared/tick-text.ts';
import type { Database } from './database.ts';

/** The prompt is not repeated, since the tick's row names its version. */
export function insertBriefing(database: Database, entryId: number, briefing: TextPart[]): void {
  database.run('INSERT INTO briefings (entry_id, parts) VALUES (?, ?)', entryId, JSON.stringify(briefing));
}

export function readTickText(database: Database, agentId: number, entryId: number): Result<TickText> {
  const row = database.get<{ parts: string | null; prompt: string | null }>(
    `SELECT parts, text AS prompt FROM entries
     LEFT JOIN briefings ON entry_id = id
     LEFT JOIN prompt_versions ON prompt_versions.agent_id = entries.agent_id AND version = prompt_version
     WHERE id = ? AND entries.agent_id = ? AND kind = 'tick'`,
    entryId,
    agentId,
  );
  if (!row) {
    return fail('no-such-tick', `This agent has no tick with the id ${entryId}.`, 'Take one from `ticks --json`.');
  }
  if (row.parts === null || row.prompt === null) {
    const cause = 'No text is kept for this tick: it never reached the model, or an earlier Tickwork ran it.';
    return fail('no-tick-text', cause, 'Choose another tick.');
  }
  return ok({ briefing: JSON.parse(row.parts) as TextPart[], prompt: row.prompt });
}
