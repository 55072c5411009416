import type { Listed } from '../../../../shared/api/report.ts';

/** The part of one agent's history that a report covers, and how many items each of its lists may have. */
export interface Span {
  agentId: number;
  since: number;
  limit: number;
}

export function listed<Item>(items: Item[], limit: number): Listed<Item> {
  return { items: items.slice(0, limit), hasMore: items.length > limit };
}
