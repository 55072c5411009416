import { onTestFinished, vi } from 'vitest';

/** Lets a test move this process's wall clock, as sleep or a person does. Timers and other processes are left alone. */
export function movableClock() {
  const realNow = Date.now.bind(Date);
  let offsetMs = 0;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + offsetMs);
  onTestFinished(() => {
    spy.mockRestore();
  });
  return {
    moveBy(ms: number) {
      offsetMs += ms;
    },
    moveTo(time: number) {
      offsetMs = time - realNow();
    },
  };
}
