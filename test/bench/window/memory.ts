import { setTimeout as delay } from 'node:timers/promises';
import { ratioAtMost, type Row } from '../finding.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import { clickInSidebar, nothing, showsAgent, showsAllAgents } from './in-page.ts';
import { stepsIn } from './navigation.ts';
import { ownProcesses, pssMb, sum } from './own-processes.ts';
import { PROMPTS, replayIn } from './replay/record.ts';
import { startFleet } from './running-fleet.ts';
import { MANY_EVENTS, sandboxWithHistory } from './stored-history.ts';

/** After the last tick: while its garbage is still there, and once the engine has had time to give it back. */
const MOMENTS = [
  { name: '5 s after a burst of ticks', afterMs: 5000, limit: 1.6 },
  { name: 'at rest', afterMs: 25_000, limit: 1.3 },
];
const SAMPLE_GAP_MS = 250;
const SAMPLES = 3;
/** Fills each agent's ring of raw output. */
const TICKS_EACH = 30;

export const memory: Row = async () => {
  await using box = await sandboxWithHistory(MANY_EVENTS);
  await replayIn(box);
  // One after the other, since two that run at once halve each other's share of Electron's pages.
  const blank = await blankPss(box);
  const pss = await tickworkPss(box);
  return MOMENTS.map(({ name, limit }, index) => ({
    work: `Memory (PSS) with 20 agents and 1,000,000 events, ${name}`,
    unit: 'MB',
    samples: pss[index].samples,
    baseline: { name: 'Blank window', samples: blank[index].samples },
    target: ratioAtMost(limit),
    note: `replayed children. In MB: ${pss[index].parts}. Blank: ${blank[index].parts}.`,
  }));
};

async function tickworkPss(box) {
  await using app = await startElectron(ENTRIES.tickwork, box);
  const step = stepsIn(app);
  await step(nothing, showsAllAgents, { agents: box.agents.length });
  await step(clickInSidebar, showsAgent, box.agents[0]);
  const fleet = await startFleet(box, PROMPTS.short);
  await fleet.tickAlike(box.agents, TICKS_EACH * box.agents.length);
  const agentPids = (await fleet.call('agents.list')).map(({ pid }) => pid);
  return await samplePss(app, agentPids);
}

async function blankPss(box) {
  await using blank = await startElectron(ENTRIES.blank, box);
  return await samplePss(blank, []);
}

async function samplePss(app, agentPids: number[]) {
  const waits = MOMENTS.map(({ afterMs }) => delay(afterMs));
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
