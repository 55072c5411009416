import { test as base, _electron, expect } from '@playwright/test';
import { ROOT } from '../../scripts/lib/paths.js';
import { findRuntime } from '../../scripts/lib/runtime.js';
import { createSandbox, type Sandbox } from '../support/create-sandbox.ts';

export type AppWindow = Awaited<ReturnType<typeof launchWindow>>;

export const APP_ARGS = [ROOT, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];

/** The sandbox's environment and the display, and nothing else of this process's. */
export function appEnvironment(box: Pick<Sandbox, 'env'>) {
  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  return { ...box.env, DISPLAY, XAUTHORITY };
}

/** `box` is a sandbox, and `open()` starts the real app on it. An error in the page fails the test. */
export const test = base.extend<{ payer: 'subscription' | undefined; box: Sandbox; open: () => Promise<AppWindow> }>({
  payer: [undefined, { option: true }],
  box: async ({ payer }, provide) => {
    const box = await createSandbox(undefined, { payer });
    await provide(box);
    await box.dispose();
  },
  open: async ({ box }, provide) => {
    const opened: AppWindow[] = [];
    await provide(async () => {
      const window = await launchWindow(box);
      opened.push(window);
      return window;
    });
    for (const { app } of opened) await app.close();
    expect(opened.flatMap(({ errors }) => errors)).toEqual([]);
  },
});

export async function launchWindow(box: Pick<Sandbox, 'env' | 'folder'>) {
  const app = await _electron.launch({
    executablePath: findRuntime().executable,
    args: APP_ARGS,
    env: appEnvironment(box),
  });
  const page = await app.firstWindow();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page
    .getByRole('main')
    .waitFor()
    .catch(async (cause) => {
      const view = await page.evaluate(() => ({ innerWidth, innerHeight, isHidden: document.hidden }));
      const bounds = await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getContentBounds());
      throw new Error(`The page did not show: ${JSON.stringify({ view, bounds, errors })}`, { cause });
    });

  /** Calls the API through the window's own bridge, to arrange what a test is not about. */
  async function call(method: string, params = {}) {
    const json = await page.evaluate(([name, given]) => window.tickwork.call(name, given), [method, params]);
    const result = JSON.parse(json);
    if (!result.ok) throw new Error(`${method}: ${result.problem.cause}`);
    return result.value;
  }

  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const sidebar = page.getByRole('navigation');
  return {
    app,
    page,
    errors,
    call,
    button,
    sidebar,
    timeline: page.getByRole('region', { name: 'Timeline' }),
    state: page.getByRole('status', { name: 'State' }),
    prompt: page.getByRole('textbox', { name: 'Tick prompt' }),
    act: (name: string) =>
      page.getByRole('group', { name: 'Actions' }).getByRole('button', { name, exact: true }).click(),
    tab: (name: string) => page.getByRole('tab', { name }).click(),
    status: (name: string) => call('agents.find', { name }),

    /** Creates an agent that ticks only when woken, trusts its folder, starts it and shows it. Returns its id. */
    async addAgent(fields: Record<string, unknown> & { name: string }) {
      const { id } = await call('agents.create', { folder: box.folder, prompt: 'Look.', triggers: [], ...fields });
      const review = await call('trust.review', { agentId: id });
      if (review) await call('trust.accept', { agentId: id, token: review.token });
      await call('agents.act', { agentId: id, action: 'resume' });
      await sidebar.getByRole('button', { name: fields.name }).click();
      return id;
    },
  };
}
