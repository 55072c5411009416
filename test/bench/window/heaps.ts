import { setTimeout as delay } from 'node:timers/promises';
import { MEGABYTE } from '../../../shared/format.ts';
import { MAX_ITEMS } from '../../../shared/timeline/slice.ts';
import { ratioAtMost, type Row } from '../finding.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import { clickInSidebar, nothing, showsAgent, showsAllAgents } from './in-page.ts';
import { stepsIn } from './navigation.ts';
import { PROMPTS, replayIn } from './replay/record.ts';
import { startFleet } from './running-fleet.ts';
import { MANY_EVENTS, sandboxWithHistory } from './stored-history.ts';

/** For the last pushes to reach the page. */
const DRAIN_MS = 1000;
/** Each ends with a reading, so that the figures show a slope and not just two ends. */
const STRETCHES = 6;
/** In these the engine compiles what is hot, which it keeps in the heap. */
const WARM_UP_STRETCHES = 2;

export const heaps: Row = async ({ quick }) => {
  const stretchTicks = quick ? 200 : 5000;
  await using box = await sandboxWithHistory(MANY_EVENTS);
  await replayIn(box);
  await using app = await startElectron(ENTRIES.tickwork, box, { inspect: true });
  const step = stepsIn(app);
  const [shown] = box.agents;
  await step(nothing, showsAllAgents, { agents: box.agents.length });
  await step(clickInSidebar, showsAgent, shown);
  const fleet = await startFleet(box, PROMPTS.short);
  const realms = { 'main process': await app.connectToMain(), page: app.page };

  // The timeline on screen grows up to this bound.
  await fleet.tickAlike([shown], MAX_ITEMS);
  const readingsMb = [];
  while (readingsMb.length < WARM_UP_STRETCHES + STRETCHES) {
    await fleet.tickAlike(box.agents, stretchTicks);
    await delay(DRAIN_MS);
    const reading = await Promise.all(
      Object.values(realms).map(async (each) => (await each.liveHeapBytes()) / MEGABYTE),
    );
    readingsMb.push(reading);
    console.error(`> Heaps after ${readingsMb.length * stretchTicks} ticks: ${inMb(reading)}`);
  }

  return Object.keys(realms).map((name, index) => {
    const [warm, ...later] = readingsMb.slice(WARM_UP_STRETCHES - 1).map((reading) => reading[index]);
    return {
      work: `Heap of the ${name} after ${(STRETCHES * stretchTicks).toLocaleString('en')} more ticks`,
      unit: 'MB',
      samples: later.slice(-1),
      baseline: { name: 'After the warm-up', samples: [warm] },
      target: ratioAtMost(1.05),
      note: `after each ${stretchTicks.toLocaleString('en')} ticks from there: ${inMb([warm, ...later])}.`,
    };
  });
};

function inMb(sizesMb: number[]) {
  return `${sizesMb.map((size) => size.toFixed(2)).join(', ')} MB`;
}
