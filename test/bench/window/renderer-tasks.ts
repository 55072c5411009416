import { once } from 'node:events';

/** How long each task of the page's main thread took while `work` ran, from Chromium's own trace. */
export async function rendererTasksMs({ browser }, work: () => Promise<unknown>) {
  const events = [];
  const collect = ({ value }) => events.push(...value.filter(({ name }) => ['RunTask', 'thread_name'].includes(name)));
  browser.events.on('Tracing.dataCollected', collect);
  const traceConfig = { includedCategories: ['disabled-by-default-devtools.timeline'], excludedCategories: ['*'] };
  await browser.send('Tracing.start', { traceConfig, transferMode: 'ReportEvents' });
  await work();
  const [[{ dataLossOccurred }]] = await Promise.all([
    once(browser.events, 'Tracing.tracingComplete'),
    browser.send('Tracing.end'),
  ]);
  browser.events.off('Tracing.dataCollected', collect);
  if (dataLossOccurred) throw new Error('The trace lost events.');

  const main = events.find(({ args }) => args?.name === 'CrRendererMain');
  return events.filter(({ pid, tid, dur }) => pid === main.pid && tid === main.tid && dur).map(({ dur }) => dur / 1000);
}
