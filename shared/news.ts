/**
 * What an agent leaves for the user to read: a `notify` message, a tick that broke its check, one whose check gave no
 * answer, one that passed after changing the tests, and a goal that was reached.
 */
export const NEWS_KINDS = ['message', 'check-broke', 'check-not-run', 'tests-changed', 'done'] as const;
export type NewsKind = (typeof NEWS_KINDS)[number];

/** The latest of `count` pieces of news, and the entry of the timeline where it happened. */
export interface News {
  lastId: number;
  entryId: number;
  /** Of the tick. */
  number: number | null;
  at: number;
  text: string;
  count: number;
}

/** All of one kind that is unread. `text` is cut to a line. */
export interface Unread extends News {
  kind: NewsKind;
}

export const NEWS_LABELS: Record<NewsKind, string> = {
  message: 'Message',
  'check-broke': 'Check broke',
  'check-not-run': 'Check not run',
  'tests-changed': 'Tests changed',
  done: 'Done',
};

/** The reason code of an `idle` turn in which the agent called `notify`. */
export const NOTIFIED = 'notified';
