import { setTimeout as delay } from 'node:timers/promises';

/** A quick typist. */
const KEY_GAP_MS = 100;
const WHEEL_GAP_MS = 50;
const NOTCH_PX = 120;
const SENTENCE = 'Answer each new message, and say what you did. ';

/** How far each turn of the wheel goes, in notches. The first keeps the end in reach; the second pages the history. */
export const WHEEL = {
  nearEnd: [-1, 0, 0, 0, 4, 0, 0, 0],
  throughHistory: [...Array(50).fill(-2), ...Array(40).fill(3)],
};

/** Types into the prompt and turns the wheel over the timeline, with real input events, until `work` has ended. */
export async function whileTypingAndScrolling(page, notches: number[], work: Promise<unknown>) {
  const over = await page.run(() => {
    document.querySelector('[aria-label="Tick prompt"]').focus();
    const { x, y, width, height } = document.querySelector('#timeline-list').getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
  const typedLength = () => page.evaluate(`document.querySelector('[aria-label="Tick prompt"]').textContent.length`);
  const lengthBefore = await typedLength();

  let isDone = false;
  // Neither waits for the page, as a hand would not.
  async function repeat(gapMs: number, act: (count: number) => unknown) {
    const acts = [];
    while (!isDone) {
      acts.push(act(acts.length));
      await delay(gapMs);
    }
    return (await Promise.all(acts)).length;
  }
  const [keys] = await Promise.all([
    repeat(KEY_GAP_MS, (count) => {
      const key = SENTENCE[count % SENTENCE.length];
      const events = [
        { type: 'keyDown', key, text: key },
        { type: 'keyUp', key },
      ];
      return Promise.all(events.map((event) => page.send('Input.dispatchKeyEvent', event)));
    }),
    repeat(WHEEL_GAP_MS, (count) => {
      const deltaY = notches[count % notches.length] * NOTCH_PX;
      return deltaY !== 0 && page.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...over, deltaX: 0, deltaY });
    }),
    work.finally(() => (isDone = true)),
  ]);
  return { lostKeys: keys - ((await typedLength()) - lengthBefore) };
}
