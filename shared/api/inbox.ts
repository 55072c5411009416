import { z } from 'zod';
import { agentParams, answering } from './method.ts';
import type { Listed } from './report.ts';
import { NEWS_KINDS, type News } from '../news.ts';

const kind = z.enum(NEWS_KINDS);

export const inboxMethods = {
  /** All that one of a status's `unread` stands for. The same words are listed once, with a count. */
  'inbox.list': answering<Listed<News>>()(agentParams.extend({ kind })),
  /** Up to the `lastId` that the user was shown, so that what came later stays unread. */
  'inbox.markRead': answering<null>()(agentParams.extend({ kind, throughId: z.int() })),
};
