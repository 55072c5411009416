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

  expect(messages.flat().length).toBeLessThanOrEqual(63);
  expect(messages.flatMap((pushes) => pushes.map(({ live }) => live.text)).join('')).toBe('7'.repeat(1000));
});
