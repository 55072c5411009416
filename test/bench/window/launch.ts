import { ratioAtMost, type Row } from '../finding.ts';
import { interleave } from '../interleave.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import { actAndAwait, framePresented, nothing, showsAllAgents } from './in-page.ts';
import { MANY_EVENTS, sandboxWithHistory } from './stored-history.ts';

export const launch: Row = async ({ quick }) => {
  await using box = await sandboxWithHistory(MANY_EVENTS);

  async function launchMs(entry: string, shownAtMs) {
    await using app = await startElectron(entry, box);
    return (await shownAtMs(app.page)) - app.startedAtMs;
  }
  const usableAtMs = async (page) =>
    (await page.run(actAndAwait, framePresented, nothing, showsAllAgents, { agents: box.agents.length })).shownAtMs;

  const { tickwork, blank } = await interleave(
    {
      tickwork: () => launchMs(ENTRIES.tickwork, usableAtMs),
      blank: () => launchMs(ENTRIES.blank, (page) => page.run(firstPaintAtMs)),
    },
    // Chromium keeps a script's compiled code from its second load on.
    { rounds: quick ? 3 : 30, warmUp: 2 },
  );
  return [
    {
      work: 'Launch to a usable window, 1,000,000 events',
      unit: 'ms',
      samples: tickwork,
      baseline: { name: 'Blank window', samples: blank },
      target: ratioAtMost(1.5),
    },
  ];
};

function firstPaintAtMs() {
  return new Promise((resolve) => {
    new PerformanceObserver((list) => {
      const [paint] = list.getEntriesByName('first-contentful-paint');
      if (paint) resolve(performance.timeOrigin + paint.startTime);
    }).observe({ type: 'paint', buffered: true });
  });
}
