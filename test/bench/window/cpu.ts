import { setTimeout as delay } from 'node:timers/promises';
import { until } from '../../support/until.ts';
import type { Row } from '../finding.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import { cpuMs, ownProcesses, sum } from './own-processes.ts';
import { startFleet } from './running-fleet.ts';
import { MANY_EVENTS, sandboxWithHistory } from './stored-history.ts';

/** Two of the longest pulse that an idle supervisor has. */
const SPAN_MS = 10_000;
/** The engine collects the garbage of the start once, in one of the first spans, and that is counted. */
const SPANS = 6;
/** For the children's own start to end. */
const SETTLE_MS = 10_000;
const MORE_PERCENT = 0.5;

export const cpu: Row = async ({ quick }) => {
  await using box = await sandboxWithHistory(MANY_EVENTS);
  for (const { folder } of box.agents) box.addInbox(folder);
  await using app = await startElectron(ENTRIES.tickwork, box, { inspect: true });
  await using blank = await startElectron(ENTRIES.blank, box, { inspect: true });
  const fleet = await startFleet(box, 'Look.');
  for (const each of [app, blank]) await hide(each);
  await delay(SETTLE_MS);

  const agentPids = (await fleet.call('agents.list')).map(({ pid }) => pid);
  const groups = [await ownProcesses(app, agentPids), await ownProcesses(blank)];
  const usedMs = () => groups.map((processes) => sum(processes.map(({ pid }) => cpuMs(pid))));
  const [tickwork, baseline] = [[], []];
  for (let span = 0; span < (quick ? 1 : SPANS); span++) {
    const before = usedMs();
    await delay(SPAN_MS);
    const percents = usedMs().map((ms, index) => (100 * (ms - before[index])) / SPAN_MS);
    tickwork.push(percents[0]);
    baseline.push(percents[1]);
  }
  if (!(await fleet.areAllWaiting())) throw new Error('Not every agent was waiting with a live process.');

  const mean = (samples: number[]) => sum(samples) / samples.length;
  return [
    {
      work: 'CPU with 20 waiting agents and the window hidden',
      unit: '%',
      samples: tickwork,
      baseline: { name: 'Blank window, hidden', samples: baseline },
      target: { text: `under ${MORE_PERCENT}% more`, isMet: (ours, its) => mean(ours) - mean(its) < MORE_PERCENT },
      note: `real children, each with a real MCP server. Judged by the means: ${mean(tickwork).toFixed(2)}% and ${mean(baseline).toFixed(2)}% of a core.`,
    },
  ];
};

async function hide({ connectToMain, page }) {
  const main = await connectToMain();
  await main.evaluate('require("electron").BrowserWindow.getAllWindows()[0].hide()');
  await until(() => page.evaluate('document.hidden'));
}
