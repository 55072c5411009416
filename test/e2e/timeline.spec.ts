import { expect } from '@playwright/test';
import { until } from '../support/until.ts';
import { callsDuring, mutationsDuring, setHidden } from './page-spies.ts';
import { test } from './window.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

test('a tick shows its steps richly, what the agent prints stays text, and a person answers in place', async ({
  box,
  open,
}) => {
  const inbox = box.addInbox();
  inbox.receive('ana', 'How long are exports kept?');
  const faq = box.write('faq.md', '# Exports\nExports are kept for 7 days.\n');
  const picture = `${box.folder}/dot.png`;
  const reply = [
    '<img src=x onerror="document.title=\'run\'"><script>document.title="run"</script>',
    `![pixel](${box.model.url}/pixel.png) [bad](javascript:alert(1)) [file](file:///faq.md) [docs](${box.model.url}/docs)`,
    '```js\nconst kept = 30;\n```',
  ].join('\n\n');
  const steps = [
    { thinking: 'The FAQ may be stale.', toolCalls: [{ name: 'Read', input: { file_path: faq } }] },
    { toolCalls: [{ name: 'Edit', input: { file_path: faq, old_string: '7 days', new_string: '30 days' } }] },
    {
      toolCalls: [
        {
          name: 'Bash',
          input: { command: `echo ${PIXEL} | base64 -d > dot.png; printf '\\033[32mPASS\\033[0m\\n'; seq 1001 1040` },
        },
      ],
    },
    { toolCalls: [{ name: 'Read', input: { file_path: picture } }] },
    {
      toolCalls: [
        { name: 'Agent', input: { description: 'Find refunds', prompt: 'Search.', run_in_background: false } },
      ],
    },
    { toolCalls: [{ name: 'mcp__inbox__send_dm', input: { id: 'dm-1', text: 'Seven days.' } }] },
    { toolCalls: [{ name: 'mcp__inbox__send_dm', input: { id: 'dm-1', text: 'Thirty days.' } }] },
  ];
  box.model.script = ({ prompt, isSubagent, toolResults }) => {
    if (isSubagent)
      return toolResults.length > 0
        ? 'No refunds here.'
        : { toolCalls: [{ name: 'Grep', input: { pattern: 'refund\u202e' } }] };
    return prompt === 'Look.' ? (steps[toolResults.length] ?? reply) : `You said: ${prompt}`;
  };
  const { app, page, button, timeline, state, act, addAgent } = await open();
  // Tall enough for the whole tick, since only the rows in view are drawn.
  await page.setViewportSize({ width: 1440, height: 1500 });
  await addAgent({ name: 'support', tools: { default: 'allow', ask: ['mcp__inbox__send_dm'] } });
  await act('Wake');

  await test.step('a call that asks is denied in the timeline, and the next allowed from All agents', async () => {
    await expect(timeline.getByRole('group', { name: 'Run send_dm?' })).toContainText('Seven days.');
    await expect(state).toHaveText('Needs you');
    await button('Deny…').click();
    await page.getByLabel('Reason for the agent').fill('That figure is old.');
    await page.keyboard.press('Enter');
    await expect(timeline.getByRole('group', { name: 'Run send_dm?' })).toContainText('Thirty days.');
    expect(box.model.requests.at(-1).text).toContain('That figure is old.');
    await button('All agents 1 needs you').click();
    await button('Allow once').click();
    await expect.poll(() => inbox.sent()).toMatchObject([{ text: 'Thirty days.' }]);
    await expect(page.getByRole('definition').first()).toHaveText('1 none failed');
    await expect(page.getByRole('region', { name: 'Spending' })).toContainText('support');
    await page.getByRole('region', { name: 'Agents' }).getByRole('button', { name: 'const kept' }).click();
    await expect(timeline).toContainText('Denied by you');
  });

  await test.step('HTML stays text, no image is fetched, and only a web link opens, in the browser', async () => {
    await expect(timeline).toContainText('<script>document.title="run"</script>');
    await expect(timeline.locator('.markdown').locator('img, script')).toHaveCount(0);
    await expect(timeline.getByRole('link')).toHaveText(['[image: pixel]', 'docs']);
    await expect(timeline).toContainText(`docs (${new URL(box.model.url).host})`);
    await app.evaluate(({ shell }) => {
      globalThis.opened = [];
      shell.openExternal = (url) => Promise.resolve(void globalThis.opened.push(url));
    });
    await timeline.getByRole('link', { name: 'docs' }).click();
    const refused = await page.evaluate(() => window.tickwork.desktop('link.open', { url: 'file:///faq.md' }));
    expect(JSON.parse(refused).problem.cause).toContain('only http and https');
    expect(await app.evaluate(() => globalThis.opened)).toEqual([`${box.model.url}/docs`]);
  });

  await test.step('diffs, colours, code, images, subagents and thinking are drawn', async () => {
    await expect(timeline.locator('.hljs-keyword')).toHaveText('const');
    await expect(timeline).toContainText(/2-Exports are kept for 7 days\.2\+Exports are kept for 30 days\./);
    await expect(timeline.locator('pre .text-good')).toHaveText('PASS');
    await expect(timeline.getByAltText('Returned by the tool')).toHaveJSProperty('naturalWidth', 1);
    await expect(timeline).not.toContainText('No refunds here.');
    await timeline.getByRole('button', { name: 'Subagent Find refunds' }).click();
    await expect(timeline.getByRole('button', { name: 'Grep refund\\u{202e}' })).toBeVisible();
    await expect(timeline.getByRole('button', { name: 'Thinking' })).toHaveAttribute('aria-expanded', 'false');
    await expect(timeline).not.toContainText('1039');
    await button('Show more (37 lines left)').click();
    await expect(timeline).toContainText('1039');
  });

  await test.step('a message gets a turn of its own', async () => {
    await page.getByRole('radio', { name: 'Outcomes' }).click();
    await page.getByRole('textbox', { name: 'Message' }).fill('Thank you');
    await page.keyboard.press('Enter');
    await expect(timeline).toContainText('Your messageYou said: Thank you');
    await expect(page.getByRole('textbox', { name: 'Message' })).toBeEmpty();
    await expect(timeline.locator('[data-row=call]')).toHaveCount(0);
  });
});

test('a long timeline follows its end, holds still for a reader, and pages both ways with few rows drawn', async ({
  box,
  open,
}) => {
  box.model.script = () => 'Nothing to do.\n\nAll is well.';
  const { app, page, button, timeline, act, call, addAgent } = await open();
  const agentId = await addAgent({ name: 'busy' });
  const ticks = async () => (await call('ticks.list', { agentId })).length;
  const head = (number) => timeline.getByText(new RegExp(`^Tick ${number} ·`));
  const wheel = async (deltaY) => {
    await timeline.hover();
    await page.mouse.wheel(0, deltaY);
  };
  async function runTicksUpTo(count) {
    for (let done = await ticks(); done < count; done += 1) {
      await call('agents.act', { agentId, action: 'wake' });
      await expect.poll(ticks, { intervals: [20] }).toBe(done + 1);
    }
  }
  await runTicksUpTo(48);
  await expect(head(48)).toBeInViewport();

  await wheel(-600);
  await expect(button('Jump to latest')).toBeVisible();
  await runTicksUpTo(52);
  const drawn = await timeline.innerText();
  const last = 60;
  await runTicksUpTo(last);
  await expect(button(/^Tick 60: idle/)).toBeVisible();
  expect((await timeline.innerText()).slice(0, 200)).toBe(drawn.slice(0, 200));
  await expect(head(last)).toHaveCount(0);

  await button('Jump to latest').click();
  await expect(head(last)).toBeInViewport();
  await act('Wake');
  await expect(head(last + 1)).toBeInViewport();
  await expect(head(1)).toHaveCount(0);
  expect(await timeline.locator('[data-row]').count()).toBeLessThan(60);

  /** One turn of the wheel reaches the edge of what is loaded. Each must move the view, and bring the next page. */
  async function scrollTo(goal, direction) {
    let edge = await edgeOfView(timeline, direction);
    while (edge.tick !== goal) {
      const before = edge.tick;
      await wheel(direction * 20_000);
      edge = await until(async () => {
        const now = await edgeOfView(timeline, direction);
        const hasMoved = Math.sign(now.tick - before) === direction;
        return hasMoved && (now.tick === goal || now.hasMoreBeyond) && now;
      });
    }
    await expect(head(goal)).toBeInViewport();
  }
  await scrollTo(1, -1);

  await button(/^Tick 9: idle/).click();
  await expect(head(9)).toBeInViewport();
  await expect(head(7)).not.toBeInViewport();
  await scrollTo(last + 1, 1);
  await expect(button('Jump to latest')).toHaveCount(0);

  await test.step('a hidden window asks for nothing and draws nothing, and has caught up once it is shown', async () => {
    await setHidden({ page }, true);
    // An answer that was on its way as the window was hidden is still drawn. This one comes after it.
    const before = await ticks();
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const calls = await callsDuring({ app }, async () => {
      expect(await mutationsDuring({ page }, () => runTicksUpTo(before + 2))).toEqual([]);
    });
    expect(new Set(calls.map(({ method }) => method))).toEqual(new Set(['agents.act', 'ticks.list']));

    const latest = await ticks();
    await setHidden({ page }, false);
    await expect(head(latest)).toBeInViewport();
    await expect(button(new RegExp(`^Tick ${latest}: idle`))).toBeVisible();
    await act('Wake');
    await expect(head(latest + 1)).toBeInViewport();
  });
});

/** The furthest tick in view, upward for -1 and downward for 1, and whether another is drawn beyond it. */
function edgeOfView(timeline, direction) {
  return timeline.evaluate((list, sign) => {
    const view = list.getBoundingClientRect();
    const heads = [...list.querySelectorAll('[data-row]')].flatMap((row) => {
      const number = /Tick (\d+) ·/.exec(row.textContent)?.[1];
      const { top, bottom } = row.getBoundingClientRect();
      return number ? [{ tick: Number(number), isInView: top >= view.top - 1 && bottom <= view.bottom + 1 }] : [];
    });
    if (sign > 0) heads.reverse();
    const index = heads.findIndex(({ isInView }) => isInView);
    return { tick: heads[index]?.tick, hasMoreBeyond: index > 0 };
  }, direction);
}
