import type { Unread } from '../../shared/news.ts';
import { attempt } from './api.ts';

export async function markRead(agentId: number, { kind, lastId }: Unread): Promise<void> {
  await attempt('inbox.markRead', { agentId, kind, throughId: lastId });
}
