import type { Entry } from '../../../shared/ledger.ts';
import { isoTime, printJson } from '../terminal.ts';
import type { Printer } from './printer.ts';

/** JSON Lines, each with a `type` and an `at`. */
export function jsonPrinter(): Printer {
  return {
    began: (entry) => printJson(entryRecord('began', entry, entry.startedAt)),
    event: (event) => printJson({ ...event, at: isoTime(event.at) }),
    ended: (entry) =>
      printJson(entryRecord(entry.kind === 'note' ? 'note' : 'ended', entry, entry.endedAt ?? entry.startedAt)),
    quiet: (ticks) => printJson({ ...ticks, at: isoTime(ticks.to), from: isoTime(ticks.from), to: isoTime(ticks.to) }),
  };
}

function entryRecord(type: string, { id, agentId, dueAt, startedAt, endedAt, ...rest }: Entry, at: number): object {
  const times = { dueAt: isoTime(dueAt), startedAt: isoTime(startedAt), endedAt: isoTime(endedAt) };
  return { type, at: isoTime(at), entryId: id, ...rest, ...times };
}
