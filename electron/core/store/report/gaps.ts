import type { Gap, Listed, Mention } from '../../../../shared/api/report.ts';
import { AFTER_ALL, type Database } from '../database.ts';
import { listed, type Span } from './span.ts';

/** `heldUntil` is now for an agent that is still held, and otherwise null. */
export function listGaps(database: Database, span: Span, heldUntil: number | null): Listed<Gap> {
  const holds = listHolds(database, span, heldUntil);
  const gaps = [...holds.items, ...listMissed(database, span)].sort((a, b) => b.at - a.at);
  const { items, hasMore } = listed(gaps, span.limit);
  return { items, hasMore: hasMore || holds.hasMore };
}

function listMissed(database: Database, { agentId, since, limit }: Span): Gap[] {
  return database.all<Gap>(
    `SELECT id AS entryId, number, max(due_at, ?2) AS at, ended_at - max(due_at, ?2) AS ms, reason_code AS cause,
       reason AS text
     FROM entries WHERE agent_id = ?1 AND quiet = 0 AND outcome = 'missed' AND ended_at >= ?2
     ORDER BY ended_at DESC LIMIT ?3`,
    agentId,
    since,
    limit + 1,
  );
}

function listHolds(database: Database, { agentId, since, limit }: Span, heldUntil: number | null): Listed<Gap> {
  const notes = (comparison: string, count: number): Mention[] =>
    database.all(
      `SELECT id AS entryId, number, started_at AS at, reason AS text FROM entries
       WHERE agent_id = ? AND kind = 'note' AND reason_code = 'held' AND started_at ${comparison} ?
       ORDER BY started_at DESC LIMIT ?`,
      agentId,
      since,
      count,
    );
  // The last hold before the span may reach into it.
  const { items, hasMore } = listed(notes('>=', limit + 1), limit);
  const gaps: Gap[] = [];
  let nextBeganAt = Infinity;
  for (const note of hasMore ? items : [...items, ...notes('<', 1)]) {
    const at = Math.max(note.at, since);
    // Holds may overlap, and no time is counted twice.
    const endAt = Math.min(
      nextBeganAt,
      endOfHold(database, agentId, note.entryId) ?? heldUntil ?? lastSign(database, agentId),
    );
    const text = note.text.replace(/^Held: /, '');
    if (note.at >= since || endAt > since) gaps.push({ ...note, text, cause: 'held', at, ms: Math.max(0, endAt - at) });
    nextBeganAt = note.at;
  }
  return { items: gaps, hasMore };
}

/** A hold that ends while Tickwork is closed leaves no note, so a tick that ran also shows that it is over. */
function endOfHold(database: Database, agentId: number, noteId: number): number | null {
  const first = (condition: string, beforeId: number): { id: number; at: number } | undefined =>
    database.get(
      `SELECT id, started_at AS at FROM entries INDEXED BY entries_by_agent
       WHERE agent_id = ? AND id > ? AND id < ? AND ${condition} ORDER BY id LIMIT 1`,
      agentId,
      noteId,
      beforeId,
    );
  const ended = first(
    "quiet = 0 AND (kind = 'note' AND reason_code IN ('released', 'stopped') OR prompt_version IS NOT NULL)",
    AFTER_ALL,
  );
  // Without the bound, an agent with no gate would have every later quiet tick read.
  return (first("quiet = 1 AND reason_code = 'gate-empty'", ended?.id ?? AFTER_ALL) ?? ended)?.at ?? null;
}

function lastSign(database: Database, agentId: number): number {
  return database.number(
    'SELECT started_at FROM entries INDEXED BY entries_by_agent WHERE agent_id = ? AND quiet = 0 ORDER BY id DESC LIMIT 1',
    agentId,
  );
}
