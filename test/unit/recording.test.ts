import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { withoutStreamedText } from '../../electron/core/drivers/claude/streamed-text.ts';
import { LiveBlock } from '../../electron/core/journal/live-block.ts';
import { RawRing } from '../../electron/core/journal/raw-ring.ts';
import { Secrets } from '../../electron/core/journal/secrets/secrets.ts';

const SECRET = 'hunter2-hunter2';

function knownSecrets() {
  const secrets = new Secrets();
  secrets.add([SECRET]);
  return secrets;
}

test('the raw view keeps the latest lines whole, in order and within its bound', () => {
  const line = fc.record({
    stream: fc.constantFrom('stdout', 'stderr'),
    text: fc.tuple(fc.constantFrom('a', 'é', '界', '🙂'), fc.nat(4000)).map(([letter, count]) => letter.repeat(count)),
  });
  fc.assert(
    fc.property(fc.array(line, { minLength: 100, maxLength: 200 }), (lines) => {
      const ring = new RawRing(new Secrets(), withoutStreamedText);
      for (const { stream, text } of lines) ring.add(stream, text);
      const kept = ring.all();
      expect(kept).toEqual(lines.map((each, at) => ({ ...each, index: at + 1 })).slice(-kept.length));
      expect(ring.last()).toEqual(kept.at(-1));
      const bytes = Buffer.byteLength(kept.map(({ text }) => text).join(''));
      expect(bytes).toBeLessThanOrEqual(256 * 1024);
      if (kept.length < lines.length) expect(bytes).toBeGreaterThan(128 * 1024);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('secrets are looked for only in the lines that are read, and none shows, even at a cut', () => {
  const secrets = knownSecrets();
  const hide = vi.spyOn(secrets, 'hide');
  const ring = new RawRing(secrets, withoutStreamedText);
  ring.add('stdout', `{"text":"${SECRET}"}`);
  ring.add('stdout', '{"event":{"type":"content_block_delta","delta":{"text":"hunter2-"}}}');
  ring.add('stderr', 'a later-known-secret');
  expect(hide).not.toHaveBeenCalled();

  ring.add('stderr', `${'x'.repeat(8 * 1024 - 8)}${SECRET} and more`);
  secrets.add(['later-known-secret']);
  expect(ring.all()).toHaveLength(4);
  expect(JSON.stringify(ring.all())).not.toMatch(/hunter2|later-known/);
});

test('the deltas of one turn of the event loop are one push, and a secret that they spell is in none', () => {
  const [queued, pushes] = [[], []];
  const writes = { add: (_write, afterCommit) => queued.push(afterCommit) };
  const block = new LiveBlock({
    agentId: 1,
    secrets: knownSecrets(),
    writes,
    publish: ({ live }) => pushes.push(live),
  });
  for (const turn of ['It is hunter2', '-hunter2, I think']) {
    for (const letter of turn) block.add(7, 'text', letter);
    for (const afterCommit of queued.splice(0)) afterCommit();
  }
  expect(pushes).toMatchObject([
    { text: 'It is ', offset: 0 },
    { text: expect.stringMatching(/^[^a-z]+, I think$/), offset: 6 },
  ]);
  expect(block.shown).toEqual({ entryId: 7, kind: 'text', text: pushes.map(({ text }) => text).join('') });
});
