import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type Finding, percentile, percentileUnder, type Row } from '../finding.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import { WHEEL, whileTypingAndScrolling } from './gestures.ts';
import { clickInSidebar, framePresented, nothing, showsAgent, showsAllAgents } from './in-page.ts';
import { stepsIn } from './navigation.ts';
import { sum } from './own-processes.ts';
import { rendererTasksMs } from './renderer-tasks.ts';
import { PROMPTS, replayIn, WORDS_PER_REPLY } from './replay/record.ts';
import { startFleet } from './running-fleet.ts';
import { MANY_EVENTS, sandboxWithHistory } from './stored-history.ts';

const IDLE_MS = 2500;
/** For the last word to reach the screen. One that takes longer counts as dropped. */
const GRACE_MS = 500;

/** Each writes 100 a second, and they begin a moment apart. */
const LEAST_PER_SECOND = 1800;

export const streaming: Row = async ({ quick }) => {
  await using box = await sandboxWithHistory(MANY_EVENTS);
  await replayIn(box);
  await using app = await startElectron(ENTRIES.tickwork, box);
  const step = stepsIn(app);
  await step(nothing, showsAllAgents, { agents: box.agents.length });
  const fleet = await startFleet(box, PROMPTS.long);
  const agents = box.agents.map((agent) => ({ ...agent, fleet }));
  return await measureStreaming(app, agents, { quick, subject: '20 agents streaming', lineMs: 0 });
};

/** Each agent has its `fleet`. `lineMs` is the time that a word spends on the way from its machine. */
export async function measureStreaming(app, agents, { quick, subject, lineMs }): Promise<Finding[]> {
  const step = stepsIn(app);
  const ticks = [];
  const [latencies, busyTasks, idleTasks, dropped] = [[], [], [], { unstored: 0, unseen: 0, keys: 0 }];
  const allReply = async () =>
    ticks.push(...(await Promise.all(agents.map(async ({ id, fleet }) => ({ ...(await fleet.tick(id)), fleet })))));
  async function gesture(notches: number[], work: Promise<unknown>) {
    dropped.keys += (await whileTypingAndScrolling(app.page, notches, work)).lostKeys;
  }

  for (const shown of agents.slice(0, quick ? 1 : 2)) {
    await step(clickInSidebar, showsAgent, shown);
    await app.page.run(watchWords, framePresented);
    await gesture(WHEEL.nearEnd, allReply());
    await delay(GRACE_MS);
    const paintedAtMs = await app.page.evaluate('stopWatchingWords()');
    const written = [...writtenAtMs(shown).entries()].slice(-WORDS_PER_REPLY);
    const lags = written.map(([index, atMs]) => paintedAtMs[index + 1] - atMs);
    latencies.push(...lags.filter(Number.isFinite));
    dropped.unseen += lags.filter(Number.isNaN).length;

    // Apart from the latencies, since tracing has a cost of its own.
    for (const notches of Object.values(WHEEL)) {
      busyTasks.push(...(await rendererTasksMs(app, () => gesture(notches, allReply()))));
      idleTasks.push(...(await rendererTasksMs(app, () => gesture(notches, delay(IDLE_MS)))));
    }
  }
  for (const agent of agents) dropped.unstored += await countUnstored(agent, ticks);

  const deltas = sum(agents.map((agent) => writtenAtMs(agent).length));
  const perSecond = deltasPerSecond(agents.map(writtenAtMs));
  if (perSecond < LEAST_PER_SECOND) throw new Error(`Only ${Math.round(perSecond)} deltas were written a second.`);
  const longTasks = busyTasks.filter((ms) => ms >= 50).length;
  return [
    {
      work: `${subject}: deltas and keys dropped`,
      unit: '',
      samples: [sum(Object.values(dropped))],
      target: { text: 'none', isMet: ([count]) => count === 0 },
      note: `replayed children wrote ${deltas} deltas, ${Math.round(perSecond)} a second. Not stored: ${dropped.unstored}; not shown: ${dropped.unseen}; keys lost: ${dropped.keys}.`,
    },
    {
      work: `${subject}: line on stdout to painted`,
      unit: 'ms',
      samples: latencies,
      target: percentileUnder(95, 80 + lineMs, 'ms'),
    },
    {
      work: `${subject}: renderer tasks`,
      unit: 'ms',
      samples: busyTasks,
      baseline: { name: 'Idle window, same gestures', samples: idleTasks },
      target: percentileUnder(99, 50, 'ms'),
      note: `99th percentile ${percentile(busyTasks, 99).toFixed(1)} ms, longest ${percentile(busyTasks, 100).toFixed(0)} ms, ${longTasks} of 50 ms or more.`,
    },
  ];
}

/** Runs in the page. Notes, for each numbered word, when the first frame that had it reached the screen. */
function watchWords(presented) {
  const paintedAtMs = {};
  const seen = new Set();
  // A look in an animation frame could come just before the page's own drawing, and so name the frame after the right one.
  const observer = new MutationObserver(() => {
    const text = [...document.querySelectorAll('#timeline-list .markdown')].at(-1)?.textContent ?? '';
    const fresh = [...text.matchAll(/w(\d+)/g)].map(([, number]) => number).filter((number) => !seen.has(number));
    for (const number of fresh) seen.add(number);
    if (fresh.length > 0) void presented().then((atMs) => fresh.forEach((number) => (paintedAtMs[number] = atMs)));
  });
  observer.observe(document.querySelector('#timeline-list'), { subtree: true, childList: true, characterData: true });
  window.stopWatchingWords = () => {
    observer.disconnect();
    return paintedAtMs;
  };
}

function writtenAtMs({ folder }) {
  return readFileSync(path.join(folder, 'written-at'), 'utf8').trimEnd().split('\n').map(Number);
}

/** Of all together, from the first delta of each round of replies to its last. */
function deltasPerSecond(timesOfEachMs: number[][]) {
  const firsts = [...timesOfEachMs[0].keys()].filter((index) => index % WORDS_PER_REPLY === 0);
  const timesAt = (index: number) => timesOfEachMs.map((times) => times[index]);
  const spansMs = firsts.map(
    (first) => Math.max(...timesAt(first + WORDS_PER_REPLY - 1)) - Math.min(...timesAt(first)),
  );
  return (1000 * timesOfEachMs.flat().length) / sum(spansMs);
}

async function countUnstored({ fleet, ...agent }, ticks) {
  const stored = [];
  for (const { id } of ticks.filter((tick) => tick.fleet === fleet && tick.agentId === agent.id)) {
    const { events } = await fleet.call('timeline.events', { entryId: id, beforeSeq: Number.MAX_SAFE_INTEGER });
    stored.push(...events.flatMap(({ type, text }) => (type === 'text' ? text.match(/w\d+/g) : [])));
  }
  return writtenAtMs(agent).filter((_, index) => stored[index] !== `w${index + 1}`).length;
}
