import { setTimeout as delay } from 'node:timers/promises';
import { MAX_ITEMS } from '../../../shared/timeline/slice.ts';
import { ratioAtMost, type Row } from '../finding.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import { clickInSidebar, nothing, showsAgent, showsAllAgents } from './in-page.ts';
import { stepsIn } from './navigation.ts';
import { ownProcesses, pssMb, sum } from './own-processes.ts';
import { PROMPTS, replayIn } from './replay/record.ts';
import { startFleet } from './running-fleet.ts';
import { MANY_EVENTS, sandboxWithHistory } from './stored-history.ts';

/** After the last tick: while its garbage is still there, and once the engine has had time to give it back. */
const MOMENTS = { '5 s after a burst of ticks': 5000, 'at rest': 25_000 };
const SAMPLE_GAP_MS = 250;
const SAMPLES = 3;
/** For the last pushes to reach the page. */
const DRAIN_MS = 1000;
/** Fills each agent's ring of raw output. */
const FIRST_TICKS_EACH = 30;
/** Fills what else has a bound, and lets the engine compile what is hot. */
const WARM_UP_TICKS = 2000;
const MEGABYTE = 1024 * 1024;

export const memory: Row = async ({ quick }) => {
  await using box = await sandboxWithHistory(MANY_EVENTS);
  await replayIn(box);
  const ticks = quick ? 1000 : 10_000;
  // One after the other, since two that run at once halve each other's share of Electron's pages.
  const blank = await blankPss(box);
  const { pss, heapsBefore, heapsAfter, heapsLater } = await measureTickwork(box, ticks);
  return [
    ...Object.keys(MOMENTS).map((moment, index) => ({
      work: `Memory (PSS) with 20 agents and 1,000,000 events, ${moment}`,
      unit: 'MB',
      samples: pss[index].samples,
      baseline: { name: 'Blank window', samples: blank[index].samples },
      target: ratioAtMost(1.6),
      note: `replayed children. In MB: ${pss[index].parts}. Blank: ${blank[index].parts}.`,
    })),
    ...['main process', 'page'].map((name, index) => ({
      work: `Heap of the ${name} after ${ticks.toLocaleString('en')} more ticks`,
      unit: 'MB',
      samples: [heapsAfter[index] / MEGABYTE],
      baseline: { name: 'Before them', samples: [heapsBefore[index] / MEGABYTE] },
      target: ratioAtMost(1.05),
      note: `after as many again it is ${(heapsLater[index] / MEGABYTE).toFixed(2)} MB.`,
    })),
  ];
};

async function measureTickwork(box, ticks: number) {
  await using app = await startElectron(ENTRIES.tickwork, box, { inspect: true });
  const step = stepsIn(app);
  const [shown] = box.agents;
  await step(nothing, showsAllAgents, { agents: box.agents.length });
  await step(clickInSidebar, showsAgent, shown);
  const fleet = await startFleet(box, PROMPTS.short);
  const tickAlike = (agents, count: number) =>
    Promise.all(
      agents.map(async ({ id }) => {
        for (let done = 0; done < count / agents.length; done++) await fleet.tick(id);
      }),
    );

  await tickAlike(box.agents, FIRST_TICKS_EACH * box.agents.length);
  const agentPids = (await fleet.call('agents.list')).map(({ pid }) => pid);
  const pss = await samplePss(app, agentPids);

  const realms = [await app.connectToMain(), app.page];
  const liveHeaps = async () => {
    await delay(DRAIN_MS);
    return Promise.all(realms.map((each) => each.liveHeapBytes()));
  };
  await Promise.all([tickAlike([shown], MAX_ITEMS), tickAlike(box.agents.slice(1), WARM_UP_TICKS)]);
  const heapsBefore = await liveHeaps();
  await tickAlike(box.agents, ticks);
  const heapsAfter = await liveHeaps();
  // A leak goes on at the same pace, and the engine's compiling does not.
  await tickAlike(box.agents, ticks);
  return { pss, heapsBefore, heapsAfter, heapsLater: await liveHeaps() };
}

async function blankPss(box) {
  await using blank = await startElectron(ENTRIES.blank, box, { inspect: true });
  return await samplePss(blank, []);
}

async function samplePss(app, agentPids: number[]) {
  const waits = Object.values(MOMENTS).map((afterMs) => delay(afterMs));
  const readings = [];
  for (const wait of waits) readings.push(await wait.then(async () => readPss(await ownProcesses(app, agentPids))));
  return readings;
}

async function readPss(processes) {
  const samples = [];
  while (samples.length < SAMPLES) {
    samples.push(sum(processes.map(({ pid }) => pssMb(pid))));
    await delay(SAMPLE_GAP_MS);
  }
  const parts = [...Map.groupBy(processes, ({ role }) => role)].map(
    ([role, alike]) => `${role} ${Math.round(sum(alike.map(({ pid }) => pssMb(pid))))}`,
  );
  return { samples, parts: parts.join(', ') };
}
