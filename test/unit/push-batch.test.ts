import { expect, onTestFinished, test, vi } from 'vitest';
import { PushBatch } from '../../electron/core/app/push-batch.ts';

test('a second of twenty agents streaming is one message a frame, with only the watched agent’s text', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const messages = [];
  const batch = new PushBatch((pushes) => messages.push(pushes));
  batch.watched.timelines.add(7);

  for (let offset = 0; offset < 1000; offset++) {
    for (let agentId = 1; agentId <= 20; agentId++) {
      batch.add({
        type: 'live',
        agentId,
        live: { entryId: agentId, kind: 'text', text: String(agentId % 10), offset },
      });
    }
    vi.advanceTimersByTime(1);
  }
  batch.flush();

  expect(messages.flat().length).toBeLessThanOrEqual(64);
  expect(messages.flatMap((pushes) => pushes.map(({ live }) => live.text)).join('')).toBe('7'.repeat(1000));
});

test('a push after a quiet spell does not wait for a frame, and the next one does', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const messages = [];
  const batch = new PushBatch((pushes) => messages.push(pushes));

  const deliveredAfter = (ms) => vi.advanceTimersByTime(ms) && messages.length;
  batch.add({ type: 'scope', agentId: 1 });
  expect(deliveredAfter(1)).toBe(1);
  batch.add({ type: 'scope', agentId: 2 });
  expect([deliveredAfter(10), deliveredAfter(6)]).toEqual([1, 2]);
});
