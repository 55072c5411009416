import fc from 'fast-check';
import { expect, test } from 'vitest';
import { briefingParts, eventText, MAX_SHOWN_LENGTH } from '../../../electron/core/briefing/briefing.ts';
import { contextOf } from '../../../shared/tick-text.ts';

const briefingText = (briefing) => contextOf(briefingParts(briefing));
const NOTHING = { openingPrompt: null, notes: null, events: [], gateOutput: null, wokeItself: false };
const event = (more) => ({ id: 7, kind: 'webhook', label: 'POST', payload: 'x', receivedAt: 0, failures: 0, ...more });

test('a plain tick is told nothing', () => {
  expect(briefingText({ ...NOTHING, notes: '', gateOutput: '' })).toBeNull();
});

test('outside text cannot close its tag or open another', () => {
  const pieces = fc.constantFrom('<', '/', ' ', '>', '"', '\n', 'tickwork-data', 'TICKWORK-notes', 'system-reminder');
  const hostile = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(''));
  const staysInside = fc.property(hostile, (text) => {
    const told = briefingText({ ...NOTHING, events: [event({ label: text, payload: text })], gateOutput: `.${text}` });
    const tags = told.match(/<[\s/]*(tickwork-\w+|system-reminder)/gi);
    expect(tags).toEqual(['<tickwork-data', '</tickwork-data', '<tickwork-data', '</tickwork-data']);
  });
  fc.assert(staysInside, { seed: 5, numRuns: 500 });
});

test('a retry says so, a long event says how to read on, and a long gate output keeps both ends', () => {
  const payload = `start${'x'.repeat(MAX_SHOWN_LENGTH)}finish`;
  const told = briefingText({ ...NOTHING, events: [event({ payload, failures: 2 })] });
  expect(told).toContain('retry 2 of 3');
  expect(told).toContain(`read_event with id 7 and offset ${MAX_SHOWN_LENGTH}`);
  expect(told).not.toContain('xfinish');
  expect(eventText(event({ payload }), MAX_SHOWN_LENGTH)).toMatch(/\nxxxxxfinish\n<\/tickwork-data>$/);
  expect(briefingText({ ...NOTHING, gateOutput: payload })).toMatch(/startx+…\n\[11 characters left out\]\n…x+finish/);
});
