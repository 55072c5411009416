import { NO_SPEND } from '../../../shared/ledger.ts';

export function tick(id, fields = {}) {
  return {
    id,
    agentId: 1,
    kind: 'tick',
    number: id,
    outcome: 'worked',
    reasonCode: 'worked',
    count: 1,
    startedAt: id * 1000,
    endedAt: id * 1000 + 1,
    ...NO_SPEND,
    ...fields,
  };
}

export function quietTick(id) {
  return tick(id, { outcome: 'skipped', reasonCode: 'gate-empty' });
}

export function item(entry, bodies = []) {
  const events = bodies.map((body, index) => ({
    ...body,
    seq: entry.id * 10_000 + index,
    entryId: entry.id,
    at: index,
  }));
  return { type: 'entry', entry, events, hasEarlierEvents: false };
}
