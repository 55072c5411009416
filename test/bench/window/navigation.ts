import { setTimeout as delay } from 'node:timers/promises';
import { allOf, type Finding, medianUnder, ratioAtMost, type Row } from '../finding.ts';
import { interleave } from '../interleave.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import * as inPage from './in-page.ts';
import { AGENT_NAMES, RARE } from './invent-history.ts';
import { IN_HUGE_TICK, IN_LONG_TICK } from './long-tick-texts.ts';
import { addLongTicks } from './long-ticks.ts';
import { FEW_EVENTS, HUGE_EVENTS, MANY_EVENTS, sandboxWithHistory } from './stored-history.ts';

/** A person does not click again in the frame after the last click's. */
const PAUSE_MS = 80;
const COMMON = { text: 'property', hits: 40 };
/** Most rows have these words, and none has them in this order. */
const ABSENT = { text: '"the interface of the the"', hits: 0 };
/** Each pair of its words is common too. */
const ABSENT_AND_SHORT = { text: '"is the of"', hits: 0 };
/** Every tick has all of these words, and no row has. */
const ABSENT_TOGETHER = { text: 'property interface npm test', hits: 0 };
const SHORT_AND_ABSENT_TOGETHER = { text: 'the is npm', hits: 0 };
/** Many rows have each of its runs of three letters. */
const ABSENT_WORD = { text: 'onter', hits: 0 };
const SIDEBAR_SEARCH = { name: 'Search' };

/** Each arranges what it needs, and gives the time of its last step. */
const MOVES = {
  'Switch agent': (step, round) =>
    step(inPage.clickInSidebar, inPage.showsAgent, { name: AGENT_NAMES[round % (AGENT_NAMES.length - 1)] }),
  'Switch to an agent with ticks of 200 events': async (step) => {
    await step(inPage.clickInSidebar, inPage.showsAgent, { name: AGENT_NAMES[0] });
    return step(inPage.clickInSidebar, inPage.showsAgent, { name: AGENT_NAMES.at(-1) });
  },
  'Open All agents': async (step) => {
    await step(inPage.clickInSidebar, inPage.showsAgent, { name: AGENT_NAMES[0] });
    return step(inPage.clickInSidebar, inPage.showsAllAgents, { name: 'All agents', agents: AGENT_NAMES.length });
  },
  'Search for a common word': (step) => search(step, COMMON),
  'Search for a rare phrase': (step) => search(step, RARE),
  'Search for an absent phrase of common words': (step) => search(step, ABSENT),
  'Search for an absent phrase of three short words': (step) => search(step, ABSENT_AND_SHORT),
  'Search for common words that are never together': (step) => search(step, ABSENT_TOGETHER),
  'Search for three short words that are never together': (step) => search(step, SHORT_AND_ABSENT_TOGETHER),
  'Search for an absent word of common pieces': (step) => search(step, ABSENT_WORD),
  'Jump to any tick': jumpTo(RARE),
  'Jump among ticks of 200 events': jumpTo(IN_LONG_TICK),
  'Jump to any step of a tick of 7,000 events': jumpTo(IN_HUGE_TICK),
};

export const navigation: Row = async ({ quick, huge }) => {
  const [fewer, more] = huge ? [MANY_EVENTS, HUGE_EVENTS] : [FEW_EVENTS, MANY_EVENTS];
  await using smallBox = await sandboxWithHistory(fewer);
  await using largeBox = await sandboxWithHistory(more);
  for (const box of [smallBox, largeBox]) addLongTicks(box);
  await using small = await startElectron(ENTRIES.tickwork, smallBox);
  await using large = await startElectron(ENTRIES.tickwork, largeBox);
  const [inSmall, inLarge] = [small, large].map(stepsIn);
  for (const step of [inSmall, inLarge])
    await step(inPage.nothing, inPage.showsAllAgents, { agents: AGENT_NAMES.length });

  const findings: Finding[] = [];
  for (const [work, move] of Object.entries(MOVES)) {
    const { many, few } = await interleave(
      { many: (round) => move(inLarge, round), few: (round) => move(inSmall, round) },
      { rounds: quick ? 3 : 20 },
    );
    findings.push({
      work: `${work}, ${more.toLocaleString('en')} events`,
      unit: 'ms',
      samples: many,
      baseline: { name: `${fewer.toLocaleString('en')} events`, samples: few },
      target: huge ? ratioAtMost(2) : allOf(ratioAtMost(2), medianUnder(100, 'ms')),
    });
  }
  return findings;
};

export function stepsIn({ page }) {
  return async (act, isShown, subject) => {
    const { actedAtMs, shownAtMs } = await page.run(inPage.actAndAwait, inPage.framePresented, act, isShown, subject);
    await delay(PAUSE_MS);
    return shownAtMs - actedAtMs;
  };
}

async function search(step, query) {
  await step(inPage.clickInSidebar, inPage.showsSearchBox, SIDEBAR_SEARCH);
  await step(inPage.enterSearch, inPage.showsHits, { text: '', hits: 0 });
  return step(inPage.enterSearch, inPage.showsHits, query);
}

function jumpTo(query) {
  return async (step, round) => {
    await search(step, query);
    return step(inPage.clickHit, inPage.showsLanding, { index: round % query.hits });
  };
}
