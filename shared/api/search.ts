import { z } from 'zod';
import type { Entry } from '../ledger.ts';
import { answering } from './method.ts';

export const MAX_SEARCH_LENGTH = 500;

export interface Snippet {
  before: string;
  match: string;
  after: string;
}

export interface SearchHit extends Pick<Entry, 'agentId' | 'kind' | 'number'> {
  entryId: number;
  /** Null where the hit is in a note, or in the reason why a tick ended. */
  seq: number | null;
  at: number;
  /** What holds the hit: `Reply`, `Output`, a tool's name. */
  label: string;
  isCode: boolean;
  snippet: Snippet;
}

const cursorSchema = z.strictObject({ events: z.int(), entries: z.int() });
export type SearchCursor = z.output<typeof cursorSchema>;

export interface SearchPage {
  /** Newest first. There may be none although more follow. */
  hits: SearchHit[];
  /** Null once the whole history has been searched. */
  next: SearchCursor | null;
  /** How far back in time this page has looked. */
  reachedAt: number | null;
}

export const searchMethods = {
  /**
   * Finds the words in any order and a quoted phrase as typed, whatever their case. Each call does a bounded amount of
   * work, so a client cancels a search by not asking for its next page.
   */
  'search.page': answering<SearchPage>()(
    z.strictObject({
      text: z
        .string()
        .trim()
        .min(1, 'empty; type something to find')
        .max(MAX_SEARCH_LENGTH, `longer than ${String(MAX_SEARCH_LENGTH)} characters; search for a part of it`),
      agentId: z.int().optional(),
      cursor: cursorSchema.optional(),
      limit: z.int().min(1).max(200).default(40),
    }),
  ),
};
