import type { CountedMention, Listed } from '../../../../shared/api/report.ts';
import { describeCheckEvent } from '../../../../shared/checks.ts';
import type { EventBody, Refuser } from '../../../../shared/events.ts';
import { shortToolName } from '../../../../shared/short-tool-name.ts';
import type { Database } from '../database.ts';
import { listed, type Span } from './span.ts';

type Kind = 'file' | 'denial' | 'check';

/** Rows are merged by their text. Past this many, the older ones are left to the timeline. */
const MAX_ROWS_READ = 1000;

const REFUSALS: Record<Refuser, string> = {
  person: 'by you',
  scope: 'by its scope',
  timeout: 'as nobody answered',
  claude: 'by Claude Code',
};

export function recordForReport(
  database: Database,
  { seq, entryId, at }: { seq: number; entryId: number; at: number },
  event: EventBody,
): void {
  const mention = mentionOf(event);
  if (mention === null) return;
  database.run(
    'INSERT INTO deeds (seq, agent_id, entry_id, at, kind, text) SELECT ?, agent_id, id, ?, ?, ? FROM entries WHERE id = ?',
    seq,
    at,
    ...mention,
    entryId,
  );
}

export function listTallies(database: Database, { agentId, since, limit }: Span, kind: Kind): Listed<CountedMention> {
  const tallies = database.all<CountedMention>(
    `SELECT seq, entry_id AS entryId, at, text, tallies.count, number FROM (
       SELECT max(seq) AS seq, entry_id, at, text, count(*) AS count FROM (
         SELECT seq, entry_id, at, text FROM deeds WHERE agent_id = ? AND kind = ? AND at >= ? ORDER BY at DESC LIMIT ?
       ) GROUP BY text ORDER BY seq DESC LIMIT ?
     ) AS tallies JOIN entries ON entries.id = entry_id ORDER BY seq DESC`,
    agentId,
    kind,
    since,
    MAX_ROWS_READ,
    limit + 1,
  );
  const { items, hasMore } = listed(tallies, limit);
  return { items, hasMore: hasMore || tallies.reduce((sum, { count }) => sum + count, 0) === MAX_ROWS_READ };
}

function mentionOf(event: EventBody): [Kind, string] | null {
  if (event.type === 'denied') return ['denial', `${shortToolName(event.tool)}, ${REFUSALS[event.by]}`];
  if (event.type === 'check') {
    const isNews = event.role === 'check' || (event.role === 'until' && event.result !== 'failed');
    return isNews ? ['check', describeCheckEvent(event)] : null;
  }
  return event.type === 'tool-result' && event.edit && !event.isError ? ['file', event.edit.path] : null;
}
