/** Each is in these calls of one tick. */
export const IN_LONG_TICK = { text: 'among-long-ticks.txt', calls: [1], hits: 1 };
export const IN_HUGE_TICK = { text: 'step-of-huge-tick.txt', calls: [1, 875, 1750, 2625, 3498], hits: 5 };
