import { CHANNELS } from '../../shared/channels.ts';
import type { AppWindow } from './window.ts';

/** The calls that the page makes while `work` runs, each as its method and parameters. */
export async function callsDuring({ app }: Pick<AppWindow, 'app'>, work: () => Promise<unknown>) {
  const spy = await app.evaluateHandle(({ ipcMain }, channel) => {
    const calls = [];
    // Electron has no public way to read a handler back.
    const handlers = ipcMain._invokeHandlers;
    const answer = handlers.get(channel);
    handlers.set(channel, (event, method, params) => {
      calls.push({ method, ...params });
      return answer(event, method, params);
    });
    return { calls, stop: () => handlers.set(channel, answer) };
  }, CHANNELS.api);
  await work();
  return spy.evaluate(({ calls, stop }) => stop() && calls);
}

/** The elements that the page changes while `work` runs. */
export async function mutationsDuring({ page }: Pick<AppWindow, 'page'>, work: () => Promise<unknown>) {
  const spy = await page.evaluateHandle(() => {
    const records = [];
    const observer = new MutationObserver((batch) => records.push(...batch));
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    return { records, observer };
  });
  await work();
  return spy.evaluate(({ records, observer }) => {
    observer.disconnect();
    return records.map(({ target }) => (target.outerHTML ?? target.parentElement?.outerHTML)?.slice(0, 200));
  });
}

/** Playwright keeps a page visible even in a hidden window, so the page is told as Chromium would tell it. */
export async function setHidden({ page }: Pick<AppWindow, 'page'>, isHidden: boolean) {
  await page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, isHidden);
}
